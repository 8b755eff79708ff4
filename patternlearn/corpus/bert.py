"""A BERT encoder in NumPy (Devlin et al. 2019), for models that are published without an ONNX form."""

import json
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy.special import softmax

from patternlearn.arrays import Floats, Ints
from patternlearn.errors import InputError

_GELU_SCALE, _GELU_CUBE = np.float32(np.sqrt(2 / np.pi)), np.float32(0.044715)
"""Of the approximation by Hendrycks & Gimpel (2016), which is several times faster than the error function."""


class Bert:
    def __init__(self, weights: Path, shape: Path) -> None:
        config = json.loads(shape.read_bytes())
        if (config.get("model_type"), config.get("hidden_act")) != ("bert", "gelu"):
            raise InputError("Of encoders in safetensors, only those of the type bert can be read. Use an ONNX form.")
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._epsilon = np.float32(config["layer_norm_eps"])
        stored = load_file(weights).items()
        self._weights = {name.removeprefix("bert."): array.astype(np.float32, copy=False) for name, array in stored}

    def __call__(self, ids: Ints) -> Floats:
        """From texts × pieces, without padding, to texts × pieces × dimensions."""
        word, position, segment = (
            self._weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position", "token_type")
        )
        states = word[ids] + position[: ids.shape[1]] + segment[0]
        states = self._normalised("embeddings", states.reshape(ids.size, -1))
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            attended = self._dense(f"{layer}.attention.output.dense", self._attention(layer, states, ids.shape))
            states = self._normalised(f"{layer}.attention.output", states + attended)
            hidden = _gelu(self._dense(f"{layer}.intermediate.dense", states))
            states = self._normalised(f"{layer}.output", states + self._dense(f"{layer}.output.dense", hidden))
        return states.reshape(*ids.shape, -1)

    def _attention(self, layer: str, states: Floats, shape: tuple[int, ...]) -> Floats:
        query, key, value = (
            self._dense(f"{layer}.attention.self.{part}", states).reshape(*shape, self._heads, -1).swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        shares = softmax(query @ key.swapaxes(2, 3) * query.shape[-1] ** -0.5, axis=-1)
        return np.asarray((shares @ value).swapaxes(1, 2).reshape(states.shape))

    def _dense(self, name: str, states: Floats) -> Floats:
        return np.asarray(states @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"])

    def _normalised(self, name: str, states: Floats) -> Floats:
        centred = states - states.mean(axis=1, keepdims=True)
        scaled = centred / np.sqrt((centred * centred).mean(axis=1, keepdims=True) + self._epsilon)
        return np.asarray(scaled * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"])


def _gelu(values: Floats) -> Floats:
    return np.asarray(values / 2 * (1 + np.tanh(_GELU_SCALE * values * (1 + _GELU_CUBE * values * values))))
