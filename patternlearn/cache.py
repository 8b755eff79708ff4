"""Arrays that are slow to compute, kept in files that may be deleted at any time."""

import io
import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from patternlearn.errors import InputError

Arrays = dict[str, NDArray[Any]]
MAX_LEARNED_BYTES = 512 << 20


def pack_text(value: object) -> NDArray[np.uint8]:
    """Strings, or lists of them, as an array that needs no pickling."""
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def unpack_text(array: NDArray[np.uint8]) -> Any:
    return json.loads(array.tobytes())


def to_bytes(arrays: Arrays) -> bytes:
    np.savez_compressed(file := io.BytesIO(), allow_pickle=False, **arrays)
    return file.getvalue()


def from_bytes(content: bytes) -> Arrays:
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        if sum(member.file_size for member in arrays.zip.infolist()) > MAX_LEARNED_BYTES:
            raise InputError(f"The learned weights unpack to more than {MAX_LEARNED_BYTES >> 20} MB. Learn them again.")
        return dict(arrays)


@dataclass(frozen=True)
class Cache:
    folder: Path | None = None
    """Without a folder nothing is kept."""

    def has(self, name: str) -> bool:
        return self.folder is not None and (self.folder / f"{name}.npz").exists()

    def load(self, name: str) -> Arrays | None:
        """The arrays, or None if their file is missing or damaged."""
        if self.folder is None:
            return None
        try:
            with (self.folder / f"{name}.npz").open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                return dict(arrays)
        except Exception:  # a damaged file can fail in any way
            return None

    def save(self, name: str, arrays: Arrays) -> None:
        if self.folder is None:
            return
        partial = self.folder / f"{name}.{os.getpid()}.{threading.get_ident()}.partial"
        # A full disk or a read-only folder costs time, never a result.
        with suppress(OSError):
            try:
                self.folder.mkdir(parents=True, exist_ok=True)
                with partial.open("wb") as file:
                    np.savez(file, allow_pickle=False, **arrays)
                partial.replace(self.folder / f"{name}.npz")
            finally:
                partial.unlink(missing_ok=True)

    def keep_only(self, version: str, kinds: tuple[str, ...]) -> None:
        """Delete the files of these kinds that were made for another version of the corpus."""
        for file in self.folder.glob("*.npz") if self.folder else []:
            kind, _, rest = file.stem.partition("-")
            if kind in kinds and rest.partition("-")[0] != version:
                with suppress(OSError):
                    file.unlink()

    def get(self, name: str, compute: Callable[[], Arrays]) -> Arrays:
        arrays = self.load(name)
        if arrays is None:
            self.save(name, arrays := compute())
        return arrays
