"""Folders and archives to files. Archives are unpacked in memory, so no name in one is ever used as a path."""

import gzip
import io
import re
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import NamedTuple

from patternlearn.errors import InputError
from patternlearn.readers.files import MAX_FILE_BYTES, File, Source, open_file, parsing

MAX_NESTING = 3
MAX_MEMBERS = 500_000
MAX_RATIO, ANY_RATIO_UP_TO = 200, 50 << 20
"""Text packs about fourfold. What unpacks to far more was made to exhaust memory."""
_ARCHIVES = (".zip", ".gz", ".tgz", ".tar")
_NOT_CONTENT = re.compile(
    r"""
      (^|/) (\.[^/.] | __MACOSX/ | ~\$ | \$RECYCLE\.BIN/)     # hidden, or an open file's lock
    | (^|/) (desktop\.ini | (eh)?thumbs\.db | icon\r) $       # a file manager's own
    | (^|/) (readme | licen[cs]e) (\.\w+)? $
    | (\.conf | :Zone\.Identifier) $                          # brat's settings; Windows' mark on a download
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Allowance:
    """How many more bytes may be unpacked from one file, through all its layers."""

    def __init__(self, file: File) -> None:
        self._name = file.name
        self.left = self._limit = min(max(MAX_RATIO * len(file.content), ANY_RATIO_UP_TO), MAX_FILE_BYTES)

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise InputError(
                f"{self._name} unpacks to more than {self._limit >> 20:,} MB, the limit for a file of its size. "
                "Unpack it yourself, or save it as several plain files."
            )

    def spend_on_zip(self, file: File) -> zipfile.ZipFile:
        archive = zipfile.ZipFile(io.BytesIO(file.content))
        members = archive.infolist()
        if len(members) > MAX_MEMBERS:
            raise InputError(f"{file.name} holds more than {MAX_MEMBERS:,} files. Put the texts in one table.")
        if any(member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members):
            raise InputError(f"{file.name} is packed by an unusual method. Unpack it, or make an ordinary ZIP file.")
        self.spend(sum(member.file_size for member in members))
        return archive


class Member(NamedTuple):
    file: File
    path: str
    """Its place in the folder or archive that was given; its own name if it was given itself."""
    allowance: Allowance
    is_inside: bool


def members(source: Source, skipped: list[str]) -> Iterator[Member]:
    """The files of a source, in the order of their names."""
    if isinstance(source, File) or not (folder := Path(source)).is_dir():
        file = open_file(source)
        yield from _unpacked(Member(file, PurePath(file.name).name, Allowance(file), False), 0, skipped)
        return
    for path in sorted(folder.rglob("*")):
        inside = path.relative_to(folder).as_posix()
        if path.is_symlink() and not path.resolve().is_relative_to(folder.resolve()):
            skipped.append(f"{path}: a link that leads out of the folder")
        elif path.is_file() and _is_content(str(path), inside, skipped):
            file = open_file(path)
            yield from _unpacked(Member(file, inside, Allowance(file), True), 0, skipped)


def _is_content(name: str, inside: str, skipped: list[str]) -> bool:
    if _NOT_CONTENT.search(inside):
        skipped.append(f"{name}: a hidden file, or one about the others")
        return False
    return True


def _unpacked(member: Member, depth: int, skipped: list[str]) -> Iterator[Member]:
    file = member.file
    if file.suffix not in _ARCHIVES:
        yield member
        return
    if depth == MAX_NESTING:
        raise InputError(f"{file.name} lies more than {MAX_NESTING} archives deep. Unpack the outer ones.")
    with parsing(file, "an archive"):
        inner = list(_open(member, skipped))
    for part in inner:
        yield from _unpacked(part, depth + 1, skipped)


def _open(member: Member, skipped: list[str]) -> Iterator[Member]:
    file, path, allowance, is_inside = member

    def inner(name: str, content: bytes) -> Iterator[Member]:
        if _is_content(f"{file.name}/{name}", name, skipped):
            yield Member(File(f"{file.name}/{name}", content), f"{path}/{name}" if is_inside else name, allowance, True)

    if file.suffix == ".zip":
        archive = allowance.spend_on_zip(file)
        for entry in sorted(archive.infolist(), key=lambda entry: entry.filename.split("/")):
            if not entry.is_dir():
                # With a size, so that an entry which lies about its own is not inflated whole.
                yield from inner(entry.filename, archive.open(entry).read(entry.file_size + 1))
    elif file.suffix == ".tar":
        with tarfile.open(fileobj=io.BytesIO(file.content), mode="r:") as tar:
            for part in sorted(tar, key=lambda part: part.name.split("/")):
                if part.isfile() and (stream := tar.extractfile(part)):
                    allowance.spend(part.size if part.issparse() else 0)
                    yield from inner(part.name.removeprefix("./"), stream.read())
                elif not part.isdir():
                    skipped.append(f"{file.name}/{part.name}: a link or a device")
    else:
        # Seeking counts the bytes without keeping them.
        allowance.spend(gzip.GzipFile(fileobj=io.BytesIO(file.content)).seek(allowance.left + 1))
        name, path = (text[: -len(file.suffix)] + ".tar" * (file.suffix == ".tgz") for text in (file.name, path))
        yield Member(File(name, gzip.decompress(file.content)), path, allowance, is_inside)
