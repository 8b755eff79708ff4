"""A user's file, from disk or from an upload, as text."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePath

from charset_normalizer import from_bytes

from patternlearn.errors import InputError

MAX_FILE_BYTES = 1 << 30


@dataclass(frozen=True)
class File:
    name: str
    content: bytes

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    def text(self) -> str:
        # Left to choose among all code pages, the detector misreads short Western files.
        decoded = from_bytes(
            self.content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0, preemptive_behaviour=False
        ).best()
        if decoded is None or "\0" in (text := str(decoded)):
            raise InputError(f"{self.name} is a binary file, or text in an unknown encoding. Save it as UTF-8 text.")
        if not text.strip():
            raise InputError(f"{self.name} is empty. Choose a file with some text in it.")
        return text


Source = str | PathLike[str] | File


def open_file(source: Source) -> File:
    if isinstance(source, File):
        return source
    path = Path(source)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{path} is larger than {MAX_FILE_BYTES >> 30} GB. Split it into several files.")
        return File(str(path), path.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
