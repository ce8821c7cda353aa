"""Finding elements in a tree of HTML or XML."""

from collections.abc import Iterator

from turbohtml import Element


def child_elements(parent: Element | None) -> list[Element]:
    return [child for child in parent.children if isinstance(child, Element)] if parent else []


def outermost(parent: Element, *tags: str) -> Iterator[Element]:
    """The elements with these tags, at any depth, but none that is inside another of them."""
    for child in child_elements(parent):
        if child.tag in tags:
            yield child
        else:
            yield from outermost(child, *tags)
