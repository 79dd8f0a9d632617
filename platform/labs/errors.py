"""The one error that users can act on."""


class InputError(ValueError):
    """Something a user gave or asked for cannot be used. The message is one line, and says why."""
