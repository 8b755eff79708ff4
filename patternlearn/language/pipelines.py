"""Finding a spaCy pipeline, and fetching the English one on first use."""

import hashlib
import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from patternlearn.drafts import draft_beside
from patternlearn.errors import InputError
from patternlearn.language import downloads
from patternlearn.language.detection import detect_language
from patternlearn.progress import Progress, silent

ENGLISH = "en_core_web_sm"
BLANK_PREFIX = "blank:"

HOST_VARIABLE = "PATTERNLEARN_HOST"
"""Set while the app serves others."""
_VERSION = "3.8.0"
_CHANNEL = "conda-forge"
_PACKAGE = f"spacy-model-{ENGLISH}-{_VERSION}-pyhd8ed1ab_0.conda"
_SHA256 = "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121"


def models_folder() -> Path:
    return Path(os.environ.get("PATTERNLEARN_MODELS") or user_cache_path("patternlearn"))


def pipeline_for(texts: Sequence[str]) -> str:
    """The tagger for English, and for text that is evidently in another language its tokenizer alone."""
    language = detect_language(texts)
    return ENGLISH if language == "en" else f"{BLANK_PREFIX}{language}"


def locate_pipeline(name: str, progress: Progress = silent) -> str:
    """What to pass to `spacy.load`. Only the English pipeline is ever downloaded."""
    if name.startswith(BLANK_PREFIX):
        return name
    if name != ENGLISH:
        from spacy.util import get_installed_models

        # Loading a package imports it, and a project from someone else must not pick the module.
        if name not in get_installed_models():
            raise InputError(
                f"The spaCy pipeline {name!r} is not installed. Install it, or use {BLANK_PREFIX}LANGUAGE "
                f"(such as {BLANK_PREFIX}es) to work without tags and lemmas."
            )
        return name
    if find_spec(ENGLISH):
        return name
    folder = models_folder() / f"{ENGLISH}-{_VERSION}"
    if not folder.exists():
        progress("Downloading the English tagger (13 MB)", 0, 1)
        _download(folder)
        progress("Downloading the English tagger (13 MB)", 1, 1)
    return str(folder)


def _download(folder: Path) -> None:
    import httpx2
    from rattler import Channel, package_streaming

    by_hand = f"Or get {_PACKAGE} from conda-forge, and copy its folder {folder.name} into {folder.parent}."
    without = f"The language {BLANK_PREFIX}en works without it, and without tags."
    with downloads.downloading("the English tagger", otherwise=without, for_commands=by_hand):
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"), draft_beside(folder) as draft:
            if folder.exists():
                return
            address = f"{Channel(_CHANNEL).base_url}noarch/{_PACKAGE}"
            content = (
                httpx2.get(address, follow_redirects=True, timeout=downloads.SILENT_SECONDS).raise_for_status().content
            )
            if hashlib.sha256(content).hexdigest() != _SHA256:
                raise InputError("The English tagger arrived damaged, or a proxy sent something else. Try again.")
            (package := draft.with_name(_PACKAGE)).write_bytes(content)
            package_streaming.extract(package, draft)
            (draft / "site-packages" / ENGLISH / folder.name).rename(folder)
