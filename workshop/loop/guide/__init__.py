"""The guide: the model fills in a form, code looks the records up, and the model answers from them.

Whatever does not fit the form is left to the plain loop, with all that has been looked up so far.
"""

from workshop.loop.guide.answering import answer_from, answer_unaided
from workshop.loop.guide.form import MOST_NAMES, NOTHING, OTHER, Form, read_form, schema, wants_in
from workshop.loop.guide.names import capitalised_names, has_a_name, other_names, spoken_of, with_those_beside
from workshop.loop.guide.prompt import sent, view
from workshop.loop.guide.route import Route
from workshop.loop.run import Run
from workshop.models import Request
from workshop.records.authorities import kinds_named
from workshop.records.identifiers import find_identifiers
from workshop.transcript import Message, persons_words

__all__ = ["answer", "view"]

FORM_TOKENS = 200


def answer(run: Run) -> list[Message] | None:
    """The finished transcript, or None if the plain loop is to go on."""
    question = "".join(persons_words(run.messages[-1:]))
    has_routes = any(tool.is_search for tool in run.tools.values())
    form = _ask_for_form(run, question) if question and has_routes else None
    is_forced = bool(form and _lacks_names(form, question, run.messages))
    if not (form := _ask_for_form(run, question, copying=True) if is_forced else form):
        return None
    run.add(run.by_model(form.text, {"guide": "form"}))
    names = with_those_beside(spoken_of(form.names, run.messages), question)
    identifiers = list(dict.fromkeys(found.value for found in find_identifiers(question)))
    knows_all_tools = all(tool.is_declared for tool in run.tools.values())
    # A small model sometimes sees nothing to look up where there is plainly something.
    has_subject = identifiers or capitalised_names(question) or (names and kinds_named(question))
    if form.want == [NOTHING] and knows_all_tools and not has_subject:
        return answer_unaided(run, form.language)
    wants = wants_in(form, question, run.tools)
    route = Route(run, question, [kind for kinds in wants for kind in kinds])
    spare = [] if is_forced else other_names(question, names)
    typed, named = route.follow(identifiers[:MOST_NAMES], names[:MOST_NAMES], form, spare)
    fits = knows_all_tools and OTHER not in form.want and max(len(names), len(identifiers)) < MOST_NAMES
    if not fits or not (typed or named) or route.leaves_open(named):
        return None
    return answer_from(run, form.language, typed, named, wants)


def _ask_for_form(run: Run, question: str, copying: bool = False) -> Form | None:
    format = schema(run.tools, question if copying else "")
    reply = run.chat(Request(sent(run.messages, run.tools), format=format, max_tokens=FORM_TOKENS))
    form = read_form(reply.content)
    if not form and (reply.tool_calls or run.model.origin == "scripted"):
        run.given = reply  # it knows nothing of forms, so this is its first turn
    return form


def _lacks_names(form: Form, question: str, messages: list[Message]) -> bool:
    """Whether the model made its names up, or wants something of nobody although the question has a name."""
    if spoken_of(form.names, messages) or {OTHER, NOTHING} & set(form.want):
        return False
    if find_identifiers(question):
        return bool(capitalised_names(question))
    return bool(form.names) or has_a_name(question)
