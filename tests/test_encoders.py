import json
import shutil

import numpy as np
import pytest
from safetensors.numpy import save_file

from patternlearn import InputError, Project
from patternlearn.corpus.bert import Bert
from patternlearn.corpus.encoder import Embeddings
from patternlearn.corpus.encoder_files import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, locate_encoder
from patternlearn.language.detection import detect_language
from patternlearn.project.actions import creating

WORDS = ["aspirin", "loss of appetite", "Oslo", "a very long phrase about nothing"]
SPANISH = ["El alcalde de Lugo dijo que la ciudad no tiene dinero para las obras del puente, y se fue a Vigo."] * 10


def folder_with(tmp_path, weights, pooling=None):
    files = locate_encoder(DEFAULT_ENCODER)
    for name, source in {"tokenizer.json": files.tokenizer, weights: files.weights}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(source, tmp_path / name)
    if pooling:
        (tmp_path / "1_Pooling").mkdir()
        (tmp_path / "1_Pooling/config.json").write_text(json.dumps(pooling))
    return str(tmp_path)


@pytest.mark.parametrize("weights", ["onnx/model_quint8_avx2.onnx", "onnx/model.onnx", "model.onnx"])
def test_weights_load_under_their_publishers_names(tmp_path, weights):
    assert np.array_equal(Embeddings(folder_with(tmp_path, weights)).of(WORDS), Embeddings(DEFAULT_ENCODER).of(WORDS))


@pytest.mark.parametrize(
    ("pooling", "is_mean"),
    [
        ({"pooling_mode_cls_token": False, "pooling_mode_mean_tokens": True, "include_prompt": True}, True),
        ({"pooling_mode_cls_token": True, "pooling_mode_mean_tokens": False}, False),
        ({"pooling_mode": "max"}, False),
    ],
)
def test_the_publishers_pooling_is_used(tmp_path, pooling, is_mean):
    vectors = Embeddings(folder_with(tmp_path, "model.onnx", pooling)).of(WORDS)
    assert np.array_equal(vectors, Embeddings(DEFAULT_ENCODER).of(WORDS)) == is_mean


def test_safetensors_give_what_the_same_model_gives_as_onnx():
    name = "sentence-transformers/all-MiniLM-L6-v2"
    files = locate_encoder(name, may_download=True)
    if files.weights.suffix == ".onnx":
        from huggingface_hub import hf_hub_download

        files = files._replace(weights=hf_hub_download(name, "model.safetensors"))
    vector = Bert(files.weights, files.shape)(np.array([[101, 3279, 1997, 18923, 102]]))[0].mean(axis=0)
    assert vector @ Embeddings(DEFAULT_ENCODER).of(["loss of appetite"])[0] > 0.98 * np.linalg.norm(vector)


def test_a_damaged_or_foreign_encoder_gets_a_message(tmp_path):
    folder = folder_with(tmp_path, "model.onnx")
    (tmp_path / "model.onnx").write_bytes(b"half a download")
    with pytest.raises(InputError, match="is damaged"):
        Embeddings(folder).of(WORDS)
    (tmp_path / "model.onnx").unlink()
    save_file({"x": np.zeros(1)}, tmp_path / "model.safetensors")
    with pytest.raises(InputError, match=r"has no config\.json"):
        Embeddings(folder).of(WORDS)
    (tmp_path / "config.json").write_text('{"model_type": "mpnet"}')
    with pytest.raises(InputError, match="Use an ONNX form"):
        Embeddings(folder).of(WORDS)


@pytest.mark.parametrize(
    ("texts", "language"),
    [
        (SPANISH, "es"),
        (["De burgemeester van Gent zei dat de stad geen geld heeft voor het werk aan de brug."] * 10, "nl"),
        (["The mayor of Los Angeles said that the city has no money for the bridge."] * 10, "en"),
        (["2 cups flour, 1 tsp salt, dulce de leche, pico de gallo, 3 eggs, fresh basil leaves"] * 20, "en"),
        (SPANISH[:1], "en"),
    ],
)
def test_only_evident_prose_is_taken_for_another_language(texts, language):
    assert detect_language(texts) == language


def test_a_project_in_another_language_gets_its_pipeline_and_the_multilingual_encoder(tmp_path, monkeypatch):
    fetched = []
    monkeypatch.setattr(creating, "locate_encoder", lambda name, _: fetched.append(name))
    project = Project.create(tmp_path / "p", SPANISH, [("LOC", "Lugo")])
    assert (project.pipeline, project.settings.encoder) == ("blank:es", MULTILINGUAL_ENCODER)
    assert fetched == [MULTILINGUAL_ENCODER]
