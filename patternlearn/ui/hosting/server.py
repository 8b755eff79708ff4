"""Starting the app, and keeping other web sites out of it."""

import os
import re
import secrets
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.sessions import SessionMiddleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from patternlearn import InputError
from patternlearn.api.projects import HOST_VARIABLE
from patternlearn.api.runtime import SITE
from patternlearn.ui.hosting.classroom import CLASSROOM_VARIABLE, open_classroom
from patternlearn.ui.hosting.login import LOGIN_SECONDS, MIN_PASSWORD_CHARACTERS, PASSWORD_VARIABLE, Login, refusal
from patternlearn.ui.hosting.shelf import HOME_VARIABLE

LOOPBACK_NAMES = ["localhost", "127.0.0.1"]


class SameOrigin:
    """Refuses other sites' requests before Streamlit, which would ask an outside service about them."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp = self.app
        if scope["type"] in ("http", "websocket"):
            headers = Headers(scope=scope)
            if "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host"):
                answer = refusal(scope, "Foreign origin")
        await answer(scope, receive, send)


class LoopbackOnly:
    """Without --host, a server that was bound too widely still answers only this machine."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_remote = (client := scope.get("client")) and client[0] not in ("127.0.0.1", "::1")
        await (refusal(scope, "To serve others, start with --host.") if is_remote else self.app)(scope, receive, send)


def guards() -> list[Middleware]:
    host, password = os.environ.get(HOST_VARIABLE), os.environ.get(PASSWORD_VARIABLE, "")
    if (host or password) and len(password) < MIN_PASSWORD_CHARACTERS:
        problem = "Serving others takes a password." if host else "The password is too short."
        raise InputError(f"{problem} Set {PASSWORD_VARIABLE} to {MIN_PASSWORD_CHARACTERS} characters or more.")
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[*LOOPBACK_NAMES, *filter(None, [host])])
    # A new key each time, so that a restart ends every login.
    sessions = Middleware(
        SessionMiddleware, secrets.token_urlsafe(), f"patternlearn-{secrets.token_hex(3)}", LOGIN_SECONDS
    )
    login = Middleware(Login, password, is_classroom=CLASSROOM_VARIABLE in os.environ)
    return [hosts, Middleware(SameOrigin), *([] if host else [Middleware(LoopbackOnly)]), sessions, login]


@asynccontextmanager
async def opening_a_browser(_app: object) -> AsyncIterator[None]:
    """Streamlit opens none for an `st.App`. By now the port is chosen, and it listens."""
    import streamlit as st

    if not st.get_option("server.headless"):
        address = f"http://{os.environ.get(HOST_VARIABLE, '127.0.0.1')}:{st.get_option('server.port')}"
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    yield


def serve(
    port: int | None,
    projects: Path | None,
    *,
    open_browser: bool,
    host: str | None = None,
    listen: str | None = None,
    classroom: bool = False,
) -> None:
    # Streamlit's own command is the one that reads the configuration beside app.py.
    from streamlit.web.cli import main

    if projects:
        os.environ[HOME_VARIABLE] = str(projects.absolute())
    options = [f"--server.port={port}"] if port else []
    # Left to itself, Streamlit opens none on a Linux machine without a display.
    if not open_browser or "BROWSER" in os.environ:
        options.append(f"--server.headless={not open_browser}")
    if listen and not host:
        raise InputError("--listen needs --host, the name by which others reach this machine.")
    if host:
        if not re.fullmatch(r"[a-z0-9.-]+", host := host.lower()) or host == "0.0.0.0":
            raise InputError("--host takes the name or IPv4 address that visitors will type, without a port.")
        os.environ[HOST_VARIABLE] = host
        # With its address given, Streamlit does not ask an outside service for it.
        options += [f"--server.address={listen or '0.0.0.0'}", f"--browser.serverAddress={host}"]
        options += [f"--server.allowedHosts={name}" for name in (*LOOPBACK_NAMES, host)]
    # A password that will not do is refused before anything listens.
    guards()
    with open_classroom() if classroom else nullcontext():
        main(["run", str(SITE / "app.py"), *options], prog_name="streamlit")
