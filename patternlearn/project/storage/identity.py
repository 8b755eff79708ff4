"""Who is acting, for the log."""

import getpass
import os
from collections.abc import Callable
from contextlib import suppress

USER_VARIABLE = "PATTERNLEARN_USER"
user_sources: list[Callable[[], str]] = []
"""The app adds one that names the visitor."""


def current_user() -> str:
    for name in [*(source() for source in user_sources), os.environ.get(USER_VARIABLE)]:
        if name:
            return name
    with suppress(KeyError, OSError):
        return getpass.getuser()
    return ""
