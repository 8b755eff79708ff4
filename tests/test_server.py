"""The guards, with a stand-in for Streamlit behind them."""

import asyncio
import tomllib

import pytest
from starlette.applications import Starlette
from starlette.responses import PlainTextResponse
from starlette.routing import Route, WebSocketRoute

from patternlearn import InputError
from patternlearn.corpus.encoder_files import locate_encoder
from patternlearn.locations import SITE
from patternlearn.ui.hosting.server import guards
from patternlearn.ui.hosting.shelf import Shelf


async def page(request):
    return PlainTextResponse("ok")


async def socket(websocket):
    await websocket.accept()


def is_served(kind, headers, client="127.0.0.1"):
    sent = []

    async def receive():
        return {"type": "websocket.connect" if kind == "websocket" else "http.request"}

    async def send(message):
        sent.append(message)

    app = Starlette(routes=[Route("/", page), WebSocketRoute("/", socket)], middleware=guards())
    pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
    asyncio.run(
        app({"type": kind, "method": "GET", "path": "/", "headers": pairs, "client": (client, 1)}, receive, send)
    )
    return sent[0].get("status") == 200 or sent[0]["type"] == "websocket.accept"


@pytest.mark.parametrize("kind", ["http", "websocket"])
@pytest.mark.parametrize(
    ("headers", "served"),
    [
        ({"host": "localhost:8501"}, True),
        ({"host": "127.0.0.1:8501", "origin": "http://127.0.0.1:8501"}, True),
        ({"host": "other.example:8501"}, False),
        ({"host": "localhost:8501", "origin": "http://other.example"}, False),
        ({"host": "localhost:8501", "origin": "http://localhost:9000"}, False),
        ({"host": "localhost:8501", "origin": "null"}, False),
    ],
)
def test_only_this_machines_own_pages_are_served(kind, headers, served):
    assert is_served(kind, headers) is served


def test_the_app_listens_on_loopback_and_reports_nothing():
    config = tomllib.loads((SITE / ".streamlit" / "config.toml").read_text())
    assert (config["server"]["address"], config["browser"]["gatherUsageStats"]) == ("127.0.0.1", False)


@pytest.mark.parametrize("title", ["../../etc", "/abs", "..", "", "a\\b\0"])
def test_a_project_name_stays_on_the_shelf(tmp_path, title):
    assert Shelf(tmp_path).free_path(title).resolve().parent == tmp_path


@pytest.mark.parametrize("kind", ["http", "websocket"])
def test_others_are_served_only_behind_a_login(kind, monkeypatch):
    assert not is_served(kind, {"host": "localhost"}, client="192.0.2.7")
    monkeypatch.setenv("PATTERNLEARN_HOST", "lab.example")
    with pytest.raises(InputError, match="takes a password"):
        guards()
    monkeypatch.setenv("PATTERNLEARN_PASSWORD", "open sesame")
    assert not is_served(kind, {"host": "lab.example", "x-patternlearn-name": "me", "x-patternlearn-visitor": "0" * 32})


def test_a_visitor_cannot_name_a_folder_on_the_server(tmp_path, monkeypatch):
    with pytest.raises(InputError, match=r"folder .* has no tokenizer"):
        locate_encoder(str(tmp_path))
    monkeypatch.setenv("PATTERNLEARN_HOST", "lab.example")
    messages = []
    for path in (tmp_path, tmp_path / "absent"):
        with pytest.raises(InputError) as refused:
            locate_encoder(str(path))
        messages.append(str(refused.value).replace(str(path), ""))
    assert messages[0] == messages[1]


@pytest.mark.parametrize("kind", ["http", "websocket"])
def test_a_password_guards_the_app_on_this_machine_too(kind, monkeypatch):
    monkeypatch.setenv("PATTERNLEARN_PASSWORD", "open sesame")
    assert not is_served(kind, {"host": "localhost"})
    monkeypatch.setenv("PATTERNLEARN_PASSWORD", "short")
    with pytest.raises(InputError, match="too short"):
        guards()
