"""Two kinds of failed look-up that are treated differently from the rest."""

from workshop.errors import LookupFailed


class Unreachable(LookupFailed):
    """No connection could be made. The offline data answers, even if only to say that it has nothing."""


class Rejected(LookupFailed):
    """The service will not answer this very request. Nothing answers in its place: it needs mending."""
