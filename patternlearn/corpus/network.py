"""The tagger of spaCy's small pipelines, run on whole shards at once.

The weights and the tags are spaCy's. It is several times faster because each word is embedded once, and because
NumPy's matrix products are faster than spaCy's.
"""

from typing import Any, Self

import numpy as np

from patternlearn.arrays import Floats, Ints

_ROWS_A_BLOCK = 1024
"""So many fit the processor's cache."""


class Network:
    def __init__(self, encoder: Any, tagger: Any) -> None:
        from thinc.api import NumpyOps

        self.tags: tuple[str, ...] = tagger.labels
        self._embed = encoder.model.get_ref("embed")
        for node in self._embed.walk():
            node.ops = NumpyOps(use_blis=False)
        nodes = list(encoder.model.get_ref("encode").walk(order="dfs_pre"))
        maxouts, norms = ([node for node in nodes if node.name == name] for name in ("maxout", "layernorm"))
        self._layers = [
            (
                np.ascontiguousarray(maxout.get_param("W").transpose(1, 2, 0)),
                maxout.get_param("b").T[:, None, :],
                norm.get_param("G"),
                norm.get_param("b"),
            )
            for maxout, norm in zip(maxouts, norms, strict=True)
        ]
        self._output = [tagger.model.get_ref("softmax").get_param(name).T for name in "Wb"]

    @classmethod
    def of(cls, nlp: Any, names: list[str]) -> Self | None:
        """None unless the pipeline's models are just this kind of tagger."""
        if names != ["tok2vec", "tagger"]:
            return None
        encoder, tagger = (nlp.config["components"][name]["model"] for name in names)
        kinds = [encoder.get(part, {}).get("@architectures") for part in ("embed", "encode")]
        is_known = kinds == ["spacy.MultiHashEmbed.v2", "spacy.MaxoutWindowEncoder.v2"] and (
            encoder["encode"]["window_size"] == 1 and "Listener" in tagger["tok2vec"]["@architectures"]
        )
        return cls(*map(nlp.get_pipe, names)) if is_known else None

    def tag(self, words: Any, word: Ints, passage: Ints) -> Ints:
        """Each token's index into `tags`, from its row in the Doc `words` and the number of its passage."""
        reach = len(self._layers)
        # Passages stand apart by as many empty rows as a token can see.
        places = np.arange(len(word)) + reach * (passage + 1)
        vectors = np.pad(self._embed.predict([words])[0], ((0, 1), (0, 0)))
        rows = np.full(places[-1] + 1 + reach, -1)
        rows[places] = word
        firsts = range(0, len(rows) - 2 * reach, _ROWS_A_BLOCK)
        tags = [self._block(vectors[rows[first : first + _ROWS_A_BLOCK + 2 * reach]]) for first in firsts]
        return np.concatenate(tags)[places - reach]

    def _block(self, vectors: Floats) -> Ints:
        """Each layer looks one row to either side, and so gives two rows fewer."""
        width = vectors.shape[1]
        mean = np.full((width, 1), 1 / width, np.float32)
        for weights, bias, gain, shift in self._layers:
            pieces = np.concatenate([vectors[:-2], vectors[1:-1], vectors[2:]], axis=1) @ weights
            pieces += bias
            best = pieces.max(axis=0)
            best -= best @ mean
            best *= (np.einsum("ij,ij->i", best, best)[:, None] / width + 1e-8) ** -0.5
            best *= gain
            best += shift
            vectors = np.add(best, vectors[1:-1], out=best)
        tags: Ints = (vectors @ self._output[0] + self._output[1]).argmax(axis=1)
        return tags
