"""The errors that this package raises on purpose. Each message names the cause and, if known, the cure."""


class WorkshopError(Exception):
    """Something that the person can put right. Commands print it without a traceback."""


class ToolError(WorkshopError):
    """A call was unacceptable or failed. The model reads this message."""


class LookupFailed(ToolError):
    """A service gave no usable reply. That says nothing about whether the record exists."""


class Unreachable(LookupFailed):
    """No connection could be made. The offline data answers, even if only to say that it has nothing."""


class Rejected(LookupFailed):
    """The service refuses this request as it is written. The offline data does not answer in its place."""


class PassingFault(ToolError):
    """A failure that may be over in a moment. The loop tries the call once more."""


class NobodyThere(WorkshopError):
    """A decision was needed and no one could be asked."""


class ModelError(WorkshopError):
    """The model could not be asked, or broke off."""


class NotRecorded(ModelError):
    """There is no model, and no recording of its reply to this request."""


class NoToolSupport(ModelError):
    """The model's server does not accept tools for this model."""
