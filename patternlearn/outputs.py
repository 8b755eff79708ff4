"""Writing a file or a folder for a user: whole or not at all, and over nothing unless told to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from patternlearn.drafts import draft_beside
from patternlearn.errors import InputError, write_problem


def refuse_if_taken(path: Path, force: bool = False) -> None:
    is_empty_folder = path.is_dir() and not any(path.iterdir())
    if os.path.lexists(path) and not is_empty_folder and not force:
        raise InputError(f"{path} already exists. Choose another name.", for_commands="Or add --force to replace it.")


@contextmanager
def new_path(path: Path, force: bool = False) -> Iterator[Path]:
    """A place to write to, which becomes `path` if the block ends well."""
    refuse_if_taken(path, force)
    try:
        with draft_beside(path) as draft:
            yield draft
            refuse_if_taken(path, force)
            if draft.is_dir() and path.is_dir():
                # Only what has the same name is replaced: the folder may hold other things.
                for file in sorted(draft.rglob("*")):
                    target = path / file.relative_to(draft)
                    target.mkdir(exist_ok=True) if file.is_dir() else file.replace(target)
            else:
                draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {write_problem(error)}") from None
