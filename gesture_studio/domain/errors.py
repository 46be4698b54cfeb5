"""The exceptions that reach the user."""


class UserError(Exception):
    """A problem that the user can mend. The message is shown as it is, so it names the cause and the way out."""


class Cancelled(Exception):
    """The user stopped a piece of long work."""
