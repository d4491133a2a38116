"""The one exception that is meant for users to read."""


class InputError(ValueError):
    """A file, point or setting cannot be used. The message names the cause and the remedy."""
