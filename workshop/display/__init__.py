"""What a person sees, in a notebook or a terminal."""


def show_notice(text: str) -> None:
    """One line from the program itself."""
    print(text)
