"""Named arrays as bytes, with no pickling."""

import io
import json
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
