"""The tokenizer and the component of an exported spaCy pipeline.

spaCy imports this module whenever it starts, so all that is slow to import waits until it is needed.
"""

import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import registry
from spacy.vocab import Vocab

if TYPE_CHECKING:
    from patternlearn.extraction.extractor import Extractor
    from patternlearn.extraction.found import Extracted

NAME, TOKENIZER = "patternlearn", "patternlearn.Tokenizer.v1"
_RULES, _WEIGHTS, _LINK_WEIGHTS = "rules.txt", "weights.npz", "link-weights.npz"


class Tokenizer:
    """Our tokens, with white space kept as spaCy keeps it. It has no state to store."""

    def __init__(self, vocab: Vocab) -> None:
        self.vocab = vocab

    def __call__(self, text: str) -> Doc:
        from patternlearn.language.tokenizer import tokenize

        tokens = tokenize([text], self.vocab.lang or "en")
        words: list[str] = []
        spaces: list[bool] = []
        opens: list[Any] = []
        done = 0
        for spelling, start, is_first in zip(
            [*tokens.spelling.tolist(), -1],
            [*tokens.start.tolist(), len(text)],
            [*tokens.opens_sentence.tolist(), False],
            strict=True,
        ):
            if words and text.startswith(" ", done, start):
                spaces[-1], done = True, done + 1
            for word, flag in (
                (text[done:start], False),
                (tokens.spellings[spelling] if spelling >= 0 else "", is_first),
            ):
                if word:
                    words.append(word)
                    spaces.append(False)
                    opens.append(flag)
                    done += len(word)
        return Doc(self.vocab, words, spaces, sent_starts=[True, *opens[1:]][: len(words)])

    def to_disk(self, path: Path, **_: object) -> None:
        path.write_bytes(self.to_bytes())

    def from_disk(self, path: Path, **_: object) -> Self:
        return self

    def to_bytes(self, **_: object) -> bytes:
        return b""

    def from_bytes(self, data: bytes, **_: object) -> Self:
        return self


def make_tokenizer() -> Callable[[Language], Tokenizer]:
    def make(nlp: Language) -> Tokenizer:
        # spaCy's limit guards its parser, and our memory is bounded.
        nlp.max_length = 1 << 30
        return Tokenizer(nlp.vocab)

    return make


# An entry point does this too, but only once patternlearn is installed.
registry.tokenizers.register(TOKENIZER, func=make_tokenizer)


class Component:
    """Sets `doc.ents`. `doc._.patternlearn` has every span with its exact offsets, its rule and its confidence.

    `doc._.patternlearn_links` has the links.
    """

    def __init__(self, overwrite: bool) -> None:
        self.overwrite = overwrite
        self._files: dict[str, bytes] = {}
        self._extract: Callable[[Iterable[str]], Iterator[Extracted]] | None = None
        for name in (NAME, f"{NAME}_links", f"{NAME}_unaligned"):
            Doc.set_extension(name, default=None, force=True)

    def set_rules(self, extractor: "Extractor") -> None:
        from patternlearn.arrayfile import to_bytes
        from patternlearn.export.rules_file import write_rules
        from patternlearn.models.link_model import models_to_arrays

        files = {_RULES: write_rules(extractor).encode()}
        if models := {extractor.rules.relations[key].name: model for key, model in extractor.link_models.items()}:
            files[_LINK_WEIGHTS] = to_bytes(models_to_arrays(models))
        self._load(files | {_WEIGHTS: to_bytes(extractor.learned.to_arrays()) if extractor.learned.span_model else b""})

    def _load(self, files: dict[str, bytes]) -> Self:
        from dataclasses import replace

        from patternlearn.arrayfile import from_bytes
        from patternlearn.export.rules_file import read_rules
        from patternlearn.extraction.streaming import Stream
        from patternlearn.models.learned import Learned
        from patternlearn.models.link_model import models_from_arrays
        from patternlearn.readers.files import File

        extractor = read_rules(File(_RULES, files[_RULES]))
        if files[_WEIGHTS]:
            extractor = replace(extractor, learned=Learned.from_arrays(from_bytes(files[_WEIGHTS])))
        if _LINK_WEIGHTS in files:
            extractor = replace(extractor, link_models=models_from_arrays(from_bytes(files[_LINK_WEIGHTS])))
        self._files, self._extract, self.labels = files, Stream(extractor).of_texts, tuple(extractor.rules.labels)
        return self

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 0) -> Iterator[Doc]:
        if not self._extract:
            raise ValueError("This component has no rules. Add it with source=spacy.load(FOLDER), from an export.")
        given, read = tee(docs)
        for doc, found in zip(given, self._extract(doc.text for doc in read), strict=True):
            self._annotate(doc, found)
            yield doc

    def _annotate(self, doc: Doc, found: "Extracted") -> None:
        spans = found.spans
        doc._.set(f"{NAME}_links", [link._asdict() for link in found.links])
        entities = [doc.char_span(span.start, span.end, span.label) for span in spans]
        records = [span._asdict() | {"columns": dict(span.columns)} for span in spans]
        unaligned = [record for record, entity in zip(records, entities, strict=True) if entity is None]
        doc._.set(NAME, records)
        doc._.set(f"{NAME}_unaligned", unaligned)
        if unaligned:
            warnings.warn(
                f"Some spans end inside this tokenizer's tokens. They are in doc._.{NAME}_unaligned.", stacklevel=2
            )
        doc.spans[NAME] = ours = [entity for entity in entities if entity is not None]
        first, second = (ours, list(doc.ents)) if self.overwrite else (list(doc.ents), ours)
        taken = {token.i for entity in first for token in entity}
        doc.set_ents(first + [entity for entity in second if taken.isdisjoint(range(entity.start, entity.end))])

    def to_disk(self, path: Path, **_: object) -> None:
        path.mkdir(exist_ok=True)
        for name, content in self._files.items():
            (path / name).write_bytes(content)

    def from_disk(self, path: Path, **_: object) -> Self:
        names = [_RULES, _WEIGHTS, *[_LINK_WEIGHTS] * (path / _LINK_WEIGHTS).exists()]
        return self._load({name: (path / name).read_bytes() for name in names})

    def to_bytes(self, **_: object) -> bytes:
        import srsly

        return bytes(srsly.msgpack_dumps(self._files))

    def from_bytes(self, data: bytes, **_: object) -> Self:
        import srsly

        return self._load(srsly.msgpack_loads(data))


@Language.factory(NAME, assigns=["doc.ents", "token.ent_type", "token.ent_iob"], default_config={"overwrite": False})
def make_component(nlp: Language, name: str, overwrite: bool) -> Component:
    return Component(overwrite)


def write_pipeline(folder: Path, extractor: "Extractor", language: str) -> None:
    nlp = spacy.blank(language, config={"nlp": {"tokenizer": {"@tokenizers": TOKENIZER}}})
    component: Any = nlp.add_pipe(NAME)
    component.set_rules(extractor)
    nlp.meta |= {"name": NAME, "requirements": [NAME]}
    nlp.to_disk(folder)
