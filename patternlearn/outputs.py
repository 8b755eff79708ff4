"""Writing a file or a folder for a user: whole or not at all, and over nothing unless told to."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from patternlearn.errors import InputError


def refuse_if_taken(path: Path, force: bool = False) -> None:
    is_empty_folder = path.is_dir() and not any(path.iterdir())
    if os.path.lexists(path) and not is_empty_folder and not force:
        raise InputError(f"{path} already exists. Choose another name, or add --force to replace it.")


@contextmanager
def new_path(path: Path, force: bool = False) -> Iterator[Path]:
    """A place to write to, which becomes `path` if the block ends well."""
    refuse_if_taken(path, force)
    try:
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=path.absolute().parent) as scratch:
            draft = Path(scratch) / path.absolute().name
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
        raise InputError(f"Cannot write {path}: {error.strerror}. Choose another place.") from None
