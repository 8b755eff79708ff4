"""The real app and a real browser, for the benchmarks."""

import shutil
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

CHROMIUM: dict[str, Any] = {"executable_path": shutil.which("chromium"), "args": ["--disable-background-networking"]}


@contextmanager
def running_app(*options: str) -> Iterator[tuple[str, int]]:
    """Its address and its process."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "patternlearn", "--no-browser", "--port", str(port), *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stdout or [] if "URL" in line)
            yield f"http://127.0.0.1:{port}", server.pid
        finally:
            server.terminate()
