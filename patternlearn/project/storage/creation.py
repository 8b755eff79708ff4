"""Making a project's folder: whole, or not at all."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from patternlearn.errors import InputError


def refuse_if_taken(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Choose another name, or delete it first.")


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A scratch folder that becomes `folder` if the block ends well."""
    refuse_if_taken(folder)
    draft = folder.absolute().parent / f".draft-{uuid.uuid4().hex}"
    try:
        draft.mkdir(parents=True)
        yield draft
        refuse_if_taken(folder)
        if folder.exists():
            # Kept, not replaced: it may be someone's working directory.
            for file in draft.iterdir():
                shutil.move(file, folder)
        else:
            draft.rename(folder)
    except OSError as error:
        raise InputError(f"Cannot make {folder}: {error.strerror}. Choose another place.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
