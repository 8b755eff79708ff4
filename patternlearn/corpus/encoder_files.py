"""Finding a sentence encoder's files, under the names that publishers give them."""

import os
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from typing import NamedTuple

from patternlearn.errors import InputError
from patternlearn.language import downloads
from patternlearn.language.pipelines import HOST_VARIABLE, models_folder
from patternlearn.progress import Progress, silent

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
MULTILINGUAL_ENCODER = (
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2@e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
)
NO_ENCODER = "none"

_TOKENIZER, _POOLING, _SHAPE = "tokenizer.json", "1_Pooling/config.json", "config.json"
_WEIGHTS = (
    "onnx/model_quantized.onnx",  # Xenova and onnx-community
    "onnx/model_quint8_avx2.onnx",  # sentence-transformers; it runs on other processors too
    "onnx/model.onnx",
    "model_quantized.onnx",  # Optimum
    "model.onnx",
    "model.safetensors",
)
"""The quickest first."""
_WITHOUT = f"To work without one, change the setting encoder to {NO_ENCODER}, or choose the preset paper."


class EncoderFiles(NamedTuple):
    tokenizer: Path
    weights: Path
    pooling: Path | None
    shape: Path | None
    """Only safetensors need it."""


def default_encoder(language: str) -> str:
    return DEFAULT_ENCODER if language == "en" else MULTILINGUAL_ENCODER


def locate_encoder(name: str, progress: Progress = silent, *, may_download: bool = False) -> EncoderFiles:
    """The files of a folder, or of `OWNER/MODEL[@REVISION]` on Hugging Face. Only the defaults are fetched unasked."""
    # A visitor must not learn which paths exist on the server, nor have one opened.
    is_off_limits = HOST_VARIABLE in os.environ and not Path(os.path.abspath(name)).is_relative_to(models_folder())  # noqa: PTH100
    if not is_off_limits and Path(name).is_dir():
        found = _files(lambda file: path if (path := Path(name) / file).is_file() else None)
        if isinstance(found, str):
            raise InputError(f"The encoder's folder {name} has no {found}.")
        return found
    model, _, revision = name.partition("@")
    if isinstance(found := _in_the_hub_cache(name, model, revision or None), EncoderFiles):
        return found
    if not may_download and name not in (DEFAULT_ENCODER, MULTILINGUAL_ENCODER):
        raise InputError(
            f"The encoder {name} is not on this machine. Check its name. {_WITHOUT}",
            for_commands=f"To download it, run `patternlearn fetch {name}`.",
        )
    progress("Downloading the encoder", 0, 1)
    return _download(model, revision or None)


def _files(find: Callable[[str], Path | None]) -> EncoderFiles | str:
    """Or the name of what is missing. The weights are asked for last, so a download that has them is whole."""
    if not (tokenizer := find(_TOKENIZER)):
        return _TOKENIZER
    pooling, shape = find(_POOLING), find(_SHAPE)
    if not (weights := next(filter(None, map(find, _WEIGHTS)), None)):
        return f"weights, such as {' or '.join(_WEIGHTS[-2:])}"
    return _SHAPE if weights.suffix != ".onnx" and not shape else EncoderFiles(tokenizer, weights, pooling, shape)


def _in_the_hub_cache(name: str, model: str, revision: str | None) -> EncoderFiles | str:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    def stored(file: str) -> Path | None:
        return Path(path) if isinstance(path := try_to_load_from_cache(model, file, revision=revision), str) else None

    try:
        return _files(stored)
    except HFValidationError:
        raise InputError(f"The encoder {name} is no folder, and no name such as OWNER/MODEL. {_WITHOUT}") from None


def _download(model: str, revision: str | None) -> EncoderFiles:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    def fetched(file: str) -> Path | None:
        try:
            # The download itself would try again for minutes, and then hide the cause.
            get_hf_file_metadata(hf_hub_url(model, file, revision=revision), timeout=downloads.SILENT_SECONDS)
        except HfHubHTTPError as error:
            if error.response.status_code == HTTPStatus.NOT_FOUND and file != _TOKENIZER:
                return None
            raise
        return Path(hf_hub_download(model, file, revision=revision))

    by_hand = f"Or put its {_TOKENIZER} and its weights in a folder, and name that as the encoder."
    with downloads.downloading(f"the encoder {model}", otherwise=_WITHOUT, for_commands=by_hand):
        if isinstance(found := _files(fetched), str):
            raise InputError(f"The encoder {model} has no {found}. Choose another. {_WITHOUT}")
        return found
