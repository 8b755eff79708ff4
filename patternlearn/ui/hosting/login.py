"""A password in front of every request, and a name for each visitor."""

import asyncio
import hmac
import secrets
from functools import partial
from urllib.parse import parse_qs, quote

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

PASSWORD_VARIABLE = "PATTERNLEARN_PASSWORD"
MIN_PASSWORD_CHARACTERS = 8
LOGIN_SECONDS = 12 * 3600
NAME_HEADER, VISITOR_HEADER = "x-patternlearn-name", "x-patternlearn-visitor"
LOG_OUT = "log-out"
_MAX_FORM_BYTES, _MAX_NAME_CHARACTERS = 4000, 60
_SECONDS_A_GUESS = 0.5
_NOT_ALLOWED = 1008
"""The WebSocket protocol's code for it."""
_FORM = """<!doctype html><html lang="en"><meta charset="utf-8"><title>patternlearn</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,"><style>
form {{ font: 16px system-ui; display: grid; gap: 1rem; max-width: 18rem; margin: 20vh auto; }}
label {{ display: grid; }} input, button {{ font: inherit; padding: 0.5rem; }}</style>
<form method="post"><h1>patternlearn</h1>
<label>Your name, as your decisions will record it <input name="name" required maxlength="60" autofocus></label>
<label>Password <input name="password" type="password" required></label>
<button>Log in</button><p role="alert">{problem}</p></form></html>"""


def refusal(scope: Scope, reason: str) -> ASGIApp:
    return PlainTextResponse(reason, 403) if scope["type"] == "http" else WebSocketClose(_NOT_ALLOWED)


class Login:
    """With a password, whoever has not given it gets the form, at any address. Pages learn the visitor from headers."""

    def __init__(self, app: ASGIApp, password: str, *, is_classroom: bool) -> None:
        self.app, self._password, self._is_classroom = app, password, is_classroom
        self._guessing = asyncio.Lock()
        self._logged_out: set[str] = set()
        """Their cookies stay valid by themselves, and their other tabs stay connected."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer: ASGIApp = self.app
        if scope["type"] in ("http", "websocket"):
            session = scope["session"]
            is_leaving = scope.get("method") == "POST" and scope["path"] == f"/{LOG_OUT}"
            if is_leaving and "visitor" in session:
                self._logged_out.add(session["visitor"])
            if session.get("visitor") in self._logged_out:
                session.clear()
            if is_leaving:
                answer = RedirectResponse(".", 303)
            elif "visitor" not in session and (self._password or self._is_classroom):
                if scope["type"] == "websocket":
                    answer = refusal(scope, "")
                elif self._password:
                    answer = await self._log_in(Request(scope, receive))
                else:
                    session["visitor"] = secrets.token_hex(16)
            # Set even when empty, so that a visitor cannot send their own.
            headers = MutableHeaders(scope=scope)
            headers[NAME_HEADER], headers[VISITOR_HEADER] = quote(session.get("name", "")), session.get("visitor", "")
            if scope["type"] == "websocket":
                receive = partial(self._while_logged_in, session.get("visitor", ""), receive)
        # A copy, since Streamlit keeps a session of its own under the same key.
        await answer(dict(scope), receive, send)

    async def _while_logged_in(self, visitor: str, receive: Receive) -> Message:
        message = await receive()
        return {"type": "websocket.disconnect", "code": _NOT_ALLOWED} if visitor in self._logged_out else message

    async def _log_in(self, request: Request) -> Response:
        if request.method != "POST":
            return HTMLResponse(_FORM.format(problem=""), 401)
        body = b""
        async for piece in request.stream():
            if len(body := body + piece) > _MAX_FORM_BYTES:
                return PlainTextResponse("Log in first.", 401)
        form = {name: values[0] for name, values in parse_qs(body.decode(errors="replace")).items()}
        name = " ".join(form.get("name", "").split())[:_MAX_NAME_CHARACTERS]
        # One at a time, so that guessing in parallel is no faster.
        async with self._guessing:
            if not (name and hmac.compare_digest(form.get("password", "").encode(), self._password.encode())):
                await asyncio.sleep(_SECONDS_A_GUESS)
                return HTMLResponse(_FORM.format(problem="Give your name and the right password."), 401)
        request.session.update(name=name, visitor=secrets.token_hex(16))
        # Only the query, so that the browser stays at the address that it asked for.
        return RedirectResponse(f"?{request.url.query}", 303)
