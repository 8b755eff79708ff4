"""The errors that are meant for users."""


class InputError(ValueError):
    """Something that the user can put right. The message names the cause and the remedy."""

    def __init__(self, message: str, *, for_commands: str = "") -> None:
        super().__init__(message)
        self.for_commands = for_commands
        """Further advice, which is of use only on the command line."""


class StorageError(InputError):
    """The project's file could not be read or written. The same call may work later."""
