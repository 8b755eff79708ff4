"""Embeddings of words and phrases, from a sentence encoder."""

import json
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np

from patternlearn.arrayfile import pack_text, unpack_text
from patternlearn.arrays import Floats, Ints, ints, one_thread
from patternlearn.cache import STORED_VERSION, Cache, fingerprint
from patternlearn.corpus.encoder_files import NO_ENCODER, EncoderFiles, locate_encoder
from patternlearn.errors import InputError
from patternlearn.progress import Progress, silent

_MAX_PIECES = 64
_TEXTS_A_TASK = 250
_MOST_PASSING = 100_000

_POOLINGS: dict[str, Callable[[Floats], Floats]] = {
    "mean": lambda states: states.mean(axis=1),
    "cls": lambda states: states[:, 0],
    "max": lambda states: states.max(axis=1),
    "lasttoken": lambda states: states[:, -1],
}
"""From texts × pieces × dimensions, by the words that sentence-transformers uses for them."""


def _pooling(file: Path | None) -> Callable[[Floats], Floats]:
    """The file names it as `"pooling_mode": "cls"`, or as `"pooling_mode_cls_token": true`."""
    config = json.loads(file.read_bytes()) if file else {}
    chosen = [str(config.get("pooling_mode", "")), *(name for name, value in config.items() if value is True)]
    return next((pool for word, pool in _POOLINGS.items() if any(word in name for name in chosen)), _POOLINGS["mean"])


class _Onnx:
    def __init__(self, weights: Path) -> None:
        # onnxruntime reads this as it is imported. Without it, it writes a device id and queues usage events.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        self._inputs = [node.name for node in self._session.get_inputs()]

    def __call__(self, ids: Ints) -> Floats:
        # One at a time: a quantised model scales by its whole batch, so a text's vector would depend on the others.
        return np.concatenate([self._run(row[None]) for row in ids])

    def _run(self, ids: Ints) -> Floats:
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return np.asarray(self._session.run(None, {name: given[name] for name in self._inputs})[0])


def _network(files: EncoderFiles) -> Callable[[Ints], Floats]:
    if files.weights.suffix == ".onnx" or not files.shape:
        return _Onnx(files.weights)
    from patternlearn.corpus.bert import Bert

    return Bert(files.weights, files.shape)


class _Encoder:
    def __init__(self, name: str) -> None:
        from tokenizers import Tokenizer

        files = locate_encoder(name)
        try:
            tokenizer = Tokenizer.from_file(files.tokenizer)
            tokenizer.padding = None
            self._tokenizer, self._pool = tokenizer.compile(), _pooling(files.pooling)
            self._network = _network(files)
            self.encode(["a"])
        except InputError:
            raise
        except Exception as error:  # the libraries' errors have no common base
            raise InputError(f"The encoder {name} is damaged, or is no text encoder. Choose another.") from error

    def encode(self, texts: Sequence[str]) -> Floats:
        pieces = [list(encoding.ids)[:_MAX_PIECES] for encoding in self._tokenizer.encode_batch(list(texts))]
        sizes, vectors = ints(map(len, pieces)), dict[int, Floats]()
        for size in np.unique(sizes):
            rows = np.flatnonzero(sizes == size).tolist()
            states = self._network(np.array([pieces[row] for row in rows], np.int64))
            # Some exports pool by themselves.
            vectors.update(zip(rows, self._pool(states) if states.ndim == 3 else states, strict=True))
        stacked = np.array([vectors[row] for row in range(len(texts))])
        return np.asarray(stacked / np.linalg.norm(stacked, axis=1, keepdims=True), np.float16)


_encoder = cache(_Encoder)


class Embeddings:
    """Unit vectors of texts. Each is computed once, and kept in the cache."""

    def __init__(self, encoder: str, cache: Cache | None = None, *, is_passing: bool = False) -> None:
        """For text that is only passing through, nothing is stored, and no more than so many are remembered."""
        self.encoder, self._is_passing = encoder, is_passing
        self._cache = cache or Cache()
        self._name = f"embeddings-{fingerprint(STORED_VERSION, encoder)}"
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
            with one_thread():
                for part in pool.map(_encoder(self.encoder).encode, tasks):
                    parts.append(part)
                    progress("Embedding words", len(parts), len(tasks))
        finally:
            pool.shutdown(cancel_futures=True)
        return parts
