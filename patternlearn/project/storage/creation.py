"""Making a project's folder: whole, or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from patternlearn.drafts import draft_beside
from patternlearn.errors import InputError, StorageError, write_problem


def refuse_if_taken(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} already exists. Choose another name, or delete it first.")


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """A scratch folder that becomes `folder` if the block ends well."""
    refuse_if_taken(folder)
    try:
        folder.absolute().parent.mkdir(parents=True, exist_ok=True)
        with draft_beside(folder) as draft:
            draft.mkdir()
            yield draft
            refuse_if_taken(folder)
            if folder.exists():
                # Kept, not replaced: it may be someone's working directory.
                for file in draft.iterdir():
                    shutil.move(file, folder)
            else:
                draft.rename(folder)
    except OSError as error:
        raise InputError(f"Cannot make {folder}: {write_problem(error)}") from None
    except StorageError as error:
        # The draft's path would mean nothing to the user.
        raise StorageError(str(error).replace(str(draft), str(folder))) from None
