"""Starting the app, and keeping other web sites out of it."""

import os
from pathlib import Path
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from patternlearn.project.shelf import HOME_VARIABLE, SITE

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
                answer = PlainTextResponse("Foreign origin", 403) if scope["type"] == "http" else WebSocketClose(1008)
        await answer(scope, receive, send)


def guards() -> list[Middleware]:
    return [Middleware(TrustedHostMiddleware, allowed_hosts=LOOPBACK_NAMES), Middleware(SameOrigin)]


def serve(port: int | None, projects: Path | None, *, open_browser: bool) -> None:
    # Streamlit's own command is the one that reads the configuration beside app.py.
    from streamlit.web.cli import main

    if projects:
        os.environ[HOME_VARIABLE] = str(projects.absolute())
    options = ([f"--server.port={port}"] if port else []) + ([] if open_browser else ["--server.headless=true"])
    main(["run", str(SITE / "app.py"), *options], prog_name="streamlit")
