"""The one way to keep what is slow to make. A result is known by its function and its inputs, so it cannot go stale."""

import hashlib
import json
import os
import shutil
import threading
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from patternlearn.arrayfile import Arrays
from patternlearn.arrays import one_thread

Result = TypeVar("Result")

STORED_VERSION = 4
"""Raise this when a function whose results are stored changes, or a tuned constant that it reads."""

_FINGERPRINT_DIGITS = 20


def fingerprint(*values: object) -> str:
    """A name for the content of plain data, of arrays, and of objects that have a `fingerprint` of their own."""

    def plain(value: Any) -> str:
        if isinstance(value, np.ndarray):
            return f"{value.dtype} {hashlib.sha256(np.ascontiguousarray(value).data).hexdigest()}"
        return str(value.fingerprint)

    return hashlib.sha256(json.dumps(values, default=plain).encode()).hexdigest()[:_FINGERPRINT_DIGITS]


@dataclass(eq=False)
class _Entry:
    inputs: tuple[object, ...]
    making: threading.Lock = field(default_factory=threading.Lock)
    is_made: bool = False
    result: Any = None


class Cache:
    """Results in memory, and arrays in files that may be deleted at any time.

    Keyword arguments reach the function but are no part of the key. They are for helpers that cannot change a
    result, such as a progress callback.
    """

    def __init__(self, folder: Path | None = None) -> None:
        """Without a folder, nothing is stored."""
        self.folder = folder
        self._entries: defaultdict[object, list[_Entry]] = defaultdict(list)
        self._lock = threading.Lock()

    @cached_property
    def files(self) -> "Cache":
        """The same folder without the memory. A result that held its own cache would not be freed with it."""
        return Cache(self.folder)

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets the files, and not the memory."""
        return Cache, (self.folder,)

    def get(self, make: Callable[..., Result], *inputs: object, kept: int = 1, **helpers: object) -> Result:
        """`make(*inputs)`, made once however many threads ask. A function's last `kept` results stay in memory."""
        with self._lock:
            entries = self._entries[make]
            entry = next((known for known in entries if known.inputs == inputs), None) or _Entry(inputs)
            # Large inputs are slow to compare unless they are the very same objects, as the next call's often are.
            entry.inputs = inputs
            entries[:] = [entry, *(other for other in entries if other is not entry)][:kept]
        with entry.making:
            if not entry.is_made:
                # Otherwise the last digits would depend on who asked first.
                with one_thread():
                    entry.result = make(*inputs, **helpers)
                entry.is_made = True
        return cast(Result, entry.result)

    def holds(self, make: Callable[..., object], *inputs: object) -> bool:
        """Whether `get` would answer at once."""
        with self._lock:
            return any(entry.is_made and entry.inputs == inputs for entry in self._entries[make])

    def forget(self) -> None:
        """Free the memory."""
        with self._lock:
            self._entries.clear()

    def stored(self, make: Callable[..., Arrays], *inputs: object, **helpers: object) -> Arrays:
        """`make(*inputs)`, from a file if any process has made it before."""
        if self.folder is None:
            return make(*inputs, **helpers)
        name = f"{make.__name__.strip('_')}-{fingerprint(STORED_VERSION, *inputs)}"
        arrays = self.load(name)
        if arrays is None:
            arrays = make(*inputs, **helpers)
            self.save(name, arrays)
        return arrays

    def stored_last(self, make: Callable[..., Arrays], *inputs: object, **helpers: object) -> Arrays:
        """The same, for inputs that change all the time: one file holds the function's last result."""
        if self.folder is None:
            return make(*inputs, **helpers)
        name, made_from = f"last-{make.__name__.strip('_')}", fingerprint(STORED_VERSION, *inputs)
        arrays = self.load(name)
        if arrays is None or arrays.pop("made_from") != made_from:
            arrays = make(*inputs, **helpers)
            self.save(name, arrays | {"made_from": np.array(made_from)})
        return arrays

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
        """For results that are made in parts. The name must hold a fingerprint of all that they were made from."""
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

    def part(self, name: str) -> "Cache":
        """A cache of its own in a subfolder, for results that become useless together."""
        return Cache(self.folder and self.folder / name)

    def delete_parts(self, *, but: Collection["Cache"]) -> None:
        for folder in self.folder.glob("*/") if self.folder else []:
            if folder not in [part.folder for part in but]:
                shutil.rmtree(folder, ignore_errors=True)
