"""The errors that are meant for users."""

import errno

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class InputError(ValueError):
    """Something that the user can put right. The message names the cause and the remedy."""

    def __init__(self, message: str, *, for_commands: str = "") -> None:
        """`for_commands` is further advice, which takes a terminal to follow."""
        super().__init__(f"{message} {for_commands}".rstrip())
        self.for_pages = message


class StorageError(InputError):
    """The project's file could not be read or written. The same call may work later."""


def is_out_of_room(error: OSError) -> bool:
    return error.errno in _NO_ROOM


def write_problem(error: OSError) -> str:
    """Why something could not be written, and what to do."""
    if is_out_of_room(error):
        return f"{error.strerror}. Free some space on that disk, and on the one for temporary files."
    return f"{error.strerror}. Choose another place."
