"""A user's file, from disk or from an upload, as text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path, PurePath

from charset_normalizer import from_bytes

from patternlearn.errors import InputError

MAX_FILE_BYTES = 1 << 30


class NoTextError(InputError):
    """A file that is empty, binary or damaged. Inside a folder or an archive it is passed over."""


@dataclass(frozen=True)
class File:
    name: str
    content: bytes

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    def text(self) -> str:
        # Left to choose among all code pages, the detector misreads short Western files.
        decoded = from_bytes(
            self.content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0, preemptive_behaviour=False
        ).best()
        if decoded is None or decoded.encoding == "cp1252":
            self._refuse_damaged_utf_8()
        if decoded is None or "\0" in (text := str(decoded)):
            raise NoTextError(f"{self.name} is a binary file, or has NULs or an odd encoding. Save it as UTF-8 text.")
        if not text.strip():
            raise NoTextError(f"{self.name} is empty. Choose a file with some text in it.")
        return text

    def _refuse_damaged_utf_8(self) -> None:
        """Read as Windows-1252, each of its sound letters would turn into two wrong ones."""
        text = self.content.decode(errors="surrogateescape")
        strays = [stray.start() for stray in re.finditer("[\udc80-\udcff]", text)]
        sound = len(re.findall("[^\0-\x7f]", text)) - len(strays)
        if 0 < len(strays) <= sound and "\0" not in text:
            line = len(lines(text[: strays[0]]))
            raise InputError(
                f"{self.name} looks like UTF-8, but line {line} has a byte in another encoding. "
                "Correct that line, and save the file as UTF-8."
            )


Source = str | PathLike[str] | File


def storable(text: str) -> str:
    """Half an emoji, as cut-off exports leave, cannot be stored. Its stand-in keeps the offsets."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


def lines(text: str) -> list[str]:
    """Not `splitlines`, which also cuts at U+2028 and at form feeds."""
    return re.split(r"\r\n?|\n", text)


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


@contextmanager
def parsing(file: File, kind: str) -> Iterator[None]:
    """Libraries fail on a damaged file with errors of every kind."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        reason = " ".join(str(error).split())[:100] or type(error).__name__
        raise NoTextError(
            f"{file.name} cannot be read as {kind} ({reason}). If it is damaged or has a password, save it again."
        ) from error
