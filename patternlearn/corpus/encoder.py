"""Embeddings of words and phrases, from a sentence encoder in ONNX form."""

import hashlib
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from patternlearn.arrayfile import pack_text, unpack_text
from patternlearn.arrays import Floats
from patternlearn.cache import Cache
from patternlearn.errors import InputError
from patternlearn.language import downloads
from patternlearn.language.pipelines import HOST_VARIABLE, models_folder
from patternlearn.progress import Progress, silent

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2@751bff37182d3f1213fa05d7196b954e230abad9"
NO_ENCODER = "none"

_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_WITHOUT = f"To work without one, change the setting encoder to {NO_ENCODER}, or choose the preset paper."
_MAX_PIECES = 32
_TEXTS_A_TASK = 250
_MOST_PASSING = 100_000


def locate_encoder(name: str, progress: Progress = silent, *, may_download: bool = False) -> list[Path]:
    """The files of a folder, or of `OWNER/MODEL[@REVISION]` on Hugging Face. Only the default is fetched unasked."""
    # A visitor must not learn which paths exist on the server, nor have one opened.
    is_off_limits = HOST_VARIABLE in os.environ and not Path(os.path.abspath(name)).is_relative_to(models_folder())  # noqa: PTH100
    if not is_off_limits and Path(name).is_dir():
        if missing := [file for file in _FILES if not (Path(name) / file).is_file()]:
            raise InputError(f"The encoder's folder {name} has no {missing[0]}.")
        return [Path(name) / file for file in _FILES]
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    model, _, revision = name.partition("@")
    try:
        stored = [try_to_load_from_cache(model, file, revision=revision or None) for file in _FILES]
    except HFValidationError:
        raise InputError(f"The encoder {name} is no folder, and no name such as OWNER/MODEL. {_WITHOUT}") from None
    if all(isinstance(path, str) for path in stored):
        return [Path(str(path)) for path in stored]
    if not may_download and name != DEFAULT_ENCODER:
        raise InputError(
            f"The encoder {name} is not on this machine. Check its name. {_WITHOUT}",
            for_commands=f"To download it, run `patternlearn fetch {name}`.",
        )
    progress("Downloading the encoder", 0, 1)
    return _download(model, revision or None)


def _download(model: str, revision: str | None) -> list[Path]:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    by_hand = f"Or put its {' and '.join(_FILES)} in a folder, and name that as the encoder."
    with downloads.downloading(f"the encoder {model}", otherwise=_WITHOUT, for_commands=by_hand):
        # The download itself would try again for minutes, and then hide the cause.
        for file in _FILES:
            get_hf_file_metadata(hf_hub_url(model, file, revision=revision), timeout=downloads.SILENT_SECONDS)
        return [Path(hf_hub_download(model, file, revision=revision)) for file in _FILES]


class _Encoder:
    def __init__(self, name: str) -> None:
        # onnxruntime reads this as it is imported. Without it, it writes a device id and queues usage events.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        vocabulary, weights = locate_encoder(name)
        tokenizer = Tokenizer.from_file(vocabulary)
        tokenizer.padding = None
        self.tokenizer = tokenizer.compile()
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self.inputs = [node.name for node in self.session.get_inputs()]

    def encode(self, texts: Sequence[str]) -> Floats:
        vectors = []
        # One at a time: a quantised model scales by its whole batch, so a text's vector would depend on the others.
        for encoding in self.tokenizer.encode_batch(list(texts)):
            ids = np.array([list(encoding.ids)[:_MAX_PIECES]], np.int64)
            given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            vectors.append(self.session.run(None, {name: given[name] for name in self.inputs})[0][0].mean(axis=0))
        stacked: Floats = np.array(vectors)
        stacked /= np.linalg.norm(stacked, axis=1, keepdims=True)
        return stacked.astype(np.float16)


_encoder = cache(_Encoder)


class Embeddings:
    """Unit vectors of texts. Each is computed once, and kept in the cache."""

    def __init__(self, encoder: str, cache: Cache | None = None, *, is_passing: bool = False) -> None:
        """For text that is only passing through, nothing is stored, and no more than so many are remembered."""
        self.encoder, self._is_passing = encoder, is_passing
        self._cache = cache or Cache()
        self._name = f"embeddings-{hashlib.sha256(encoder.encode()).hexdigest()[:12]}"
        self.fingerprint = encoder
        self._rows: dict[str, int] = {}
        self._vectors: Floats | None = None
        self._stored = 0
        self._lock = threading.Lock()

    def of(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        if self.encoder == NO_ENCODER:
            return np.zeros((len(texts), 0), np.float32)
        with self._lock:
            return self._of(texts, progress)

    def _of(self, texts: Sequence[str], progress: Progress) -> Floats:
        if self._is_passing and len(self._rows) > self._stored + _MOST_PASSING:
            self._rows, self._vectors = {}, None
        self._load()
        new = [text for text in dict.fromkeys([*texts, ""]) if text not in self._rows]
        if new or self._vectors is None:
            known = [] if self._vectors is None else [self._vectors]
            self._vectors = np.concatenate([*known, *self._compute(new, progress)])
            self._rows.update(zip(new, range(len(self._rows), len(self._vectors)), strict=True))
            if not self._is_passing:
                self._cache.save(self._name, {"texts": pack_text(list(self._rows)), "vectors": self._vectors})
        return self._vectors[[self._rows[text] for text in texts]].astype(np.float32)

    def _load(self) -> None:
        if self._vectors is None and (stored := self._cache.load(self._name)):
            self._rows = {text: row for row, text in enumerate(unpack_text(stored["texts"]))}
            self._vectors, self._stored = stored["vectors"], len(self._rows)

    def _compute(self, texts: list[str], progress: Progress) -> list[Floats]:
        locate_encoder(self.encoder, progress)
        tasks = [texts[first : first + _TEXTS_A_TASK] for first in range(0, len(texts), _TEXTS_A_TASK)]
        parts: list[Floats] = []
        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            for part in pool.map(_encoder(self.encoder).encode, tasks):
                parts.append(part)
                progress("Embedding words", len(parts), len(tasks))
        finally:
            pool.shutdown(cancel_futures=True)
        return parts
