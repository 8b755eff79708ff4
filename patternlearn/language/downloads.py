"""What to tell a user when a model cannot be downloaded."""

from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus

from patternlearn.errors import InputError, write_problem

SILENT_SECONDS = 30
"""How long a server may say nothing before a download is given up."""

_NOT_THERE = (HTTPStatus.NOT_FOUND, HTTPStatus.UNAUTHORIZED)
"""Hugging Face answers 401 for a model that does not exist."""


@contextmanager
def downloading(what: str, *, otherwise: str, for_commands: str = "") -> Iterator[None]:
    """`otherwise` says how to get on without the download."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # the libraries' errors have no common base
        raise InputError(
            f"Could not download {what}. {_problem(error)} {otherwise}", for_commands=for_commands
        ) from error


def _problem(error: BaseException) -> str:
    import httpx2

    status = getattr(getattr(error, "response", None), "status_code", None)
    if isinstance(error, httpx2.ProxyError) or status == HTTPStatus.PROXY_AUTHENTICATION_REQUIRED:
        return "The proxy refused. If it needs a login, put that in HTTPS_PROXY, as in http://NAME:PASSWORD@PROXY:PORT."
    if isinstance(error, httpx2.TimeoutException):
        return "The server did not answer in time. Try again, and check any proxy or firewall."
    if status in _NOT_THERE:
        return "The server has no such model, or the model lacks a file that is needed. Check its name."
    if status:
        return f"The server answered with the error {status}. Try again later."
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError):
        return f"It could not be stored: {write_problem(error)}"
    if error.__cause__ and not isinstance(error, httpx2.TransportError):
        return _problem(error.__cause__)
    return f"There is no connection ({type(error).__name__}). Connect to the internet once, and check any proxy."
