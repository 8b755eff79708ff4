"""The errors that are meant for users."""


class InputError(ValueError):
    """Something that the user can put right. The message names the cause and the remedy."""


class StorageError(InputError):
    """The project's file could not be read or written. The same call may work later."""
