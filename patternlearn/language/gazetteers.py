"""The built-in word lists. They are files of our own, since a change to one would change what stored patterns match."""

import gzip
from importlib.resources import files

GAZETTEERS = ("given_name", "surname", "place", "country", "job_title", "currency", "organisation_word")


def gazetteer(name: str) -> list[str]:
    """The term keys of one of the `GAZETTEERS`. word_lists/CREDITS.md says where they come from."""
    packed = (files("patternlearn.language") / "word_lists" / f"{name}.txt.gz").read_bytes()
    return gzip.decompress(packed).decode().splitlines()
