"""What `recover=True` switches on. Pass some of these names instead, to see what each is worth."""

from collections.abc import Collection

from workshop.errors import WorkshopError

MEASURES = (
    "repairs",  # mend a reply that can mean only one thing
    "narrow_questions",  # stop invented identifiers, and step in when the model stalls
    "short_view",  # send only the records and fields that bear on the question
    "hints",  # name the next step, as far as the tools' declarations tell it
)
Recover = bool | Collection[str]
Measures = frozenset[str]


def chosen_measures(recover: Recover) -> Measures:
    chosen = frozenset(recover if isinstance(recover, Collection) else MEASURES if recover else ())
    if not chosen <= set(MEASURES):
        raise WorkshopError(
            f"recover is {recover!r}. Give True, False or a list from: {', '.join(MEASURES)}."
        )
    return chosen
