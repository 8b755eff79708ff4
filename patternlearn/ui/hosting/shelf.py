"""The folder in which the app keeps its projects."""

import os
import shutil
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

import regex
from platformdirs import user_data_path

from patternlearn import InputError
from patternlearn.api.projects import FILE_NAME

HOME_VARIABLE = "PATTERNLEARN_HOME"


class Listing(NamedTuple):
    name: str
    changed: datetime


class Shelf:
    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder or Path(os.environ.get(HOME_VARIABLE) or user_data_path("patternlearn") / "projects")

    def listings(self) -> list[Listing]:
        """The most recently changed first."""
        files = (file for file in self.folder.glob(f"*/{FILE_NAME}") if not file.parent.name.startswith("."))
        found = [Listing(file.parent.name, datetime.fromtimestamp(file.stat().st_mtime)) for file in files]
        return sorted(found, key=lambda listing: listing.changed, reverse=True)

    def path(self, name: str) -> Path:
        """Names come from the browser, so only those of listed projects become paths."""
        if name not in {listing.name for listing in self.listings()}:
            raise InputError(f"There is no project named {name!r}. Choose one on the Start page.")
        return self.folder / name

    def free_path(self, title: str) -> Path:
        """A place for a new project, named as closely after the title as is safe and unused."""
        name = " ".join(regex.sub(r"[^\p{L}\p{M}\p{N}_ -]", " ", title).split())[:60].strip() or "Project"
        paths = (self.folder / (name if number == 1 else f"{name} {number}") for number in count(1))
        return next(path for path in paths if not path.exists())

    def delete(self, name: str) -> None:
        """Other files that someone has put in the project's folder stay."""
        path = self.path(name)
        (path / FILE_NAME).unlink()
        shutil.rmtree(path / "cache", ignore_errors=True)
        if not any(path.iterdir()):
            path.rmdir()
