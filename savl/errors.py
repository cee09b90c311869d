"""The one exception that users are meant to see."""


class SavlError(Exception):
    """A mistake or a circumstance that the user can put right.

    The message is shown as it stands, with no traceback, so it names the cause in one sentence
    or two.
    """
