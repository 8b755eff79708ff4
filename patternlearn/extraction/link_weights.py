"""A relation's weights. They follow from the log and are only cached, so a decision reaches the links at once."""

from collections.abc import Iterator
from functools import cached_property
from weakref import proxy

import numpy as np
from scipy.special import expit, logit

from patternlearn import tuning
from patternlearn.answers.refining import refined
from patternlearn.arrayfile import Arrays
from patternlearn.arrays import Floats, Ints, mix
from patternlearn.cache import Cache, fingerprint
from patternlearn.extraction.link_answers import link_answers
from patternlearn.extraction.linking import pattern_links
from patternlearn.models.link_cues import DescribedLinks
from patternlearn.models.link_model import LinkFitter, LinkModel
from patternlearn.patterns.items import POSITIVE, UNLABELLED
from patternlearn.patterns.link_language import LinkPattern
from patternlearn.patterns.linkable import Links
from patternlearn.patterns.relations import Relation
from patternlearn.progress import Progress, silent
from patternlearn.settings.extraction import ExtractionSettings
from patternlearn.snapshot import Snapshot

_RELATIONS_KEPT = 16


class Pool:
    """A relation's decided candidates, and an even sample of the others, with what its weights make of them."""

    def __init__(self, snapshot: Snapshot, relation: Relation) -> None:
        self._snapshot, self.relation, self.answers = snapshot, relation, link_answers(snapshot, relation)
        self.text, every = self.answers.text, self.answers.candidates
        is_open = self.answers.status(every) == UNLABELLED
        chosen = [self._drawn(every[~is_open], tuning.MOST_TAUGHT_LINKS), self._drawn(every[is_open], tuning.LINK_POOL)]
        chosen += [self._drawn(links, tuning.LINKS_A_ROUND) for links in self.of_pairs]
        self.links = Links.concatenate(chosen).distinct()
        self.status = self.answers.status(self.links)
        self.matcher = self.text.matcher.within(self.links)
        self.described = self.describe(self.links)

    @property
    def reads_sentences(self) -> bool:
        is_small = len(self.answers.candidates) <= tuning.MOST_SENTENCES_EMBEDDED
        return self.relation.ends == 1 and is_small and not self.relation.is_built_in

    def describe(self, links: Links) -> DescribedLinks:
        return DescribedLinks(self.text.symbols, links, self._snapshot.text.embeddings(self._snapshot.settings.encoder))

    def draws(self, links: Links) -> Ints:
        """A number for each link that looks random, and stays the same whatever other spans there are."""
        starts = self.text.linkable.spans.start
        return mix(mix(starts[links.first].astype(np.int64), 0), starts[links.second])

    def _drawn(self, links: Links, most: int) -> Links:
        return links if len(links) <= most else links[np.argpartition(self.draws(links), most)[:most]]

    def rows_of(self, pattern: LinkPattern) -> Ints:
        """Of the links that it matches."""
        rows = self.links.rows_of(pattern_links(self.matcher, self.relation, pattern))
        return rows[rows >= 0]

    @cached_property
    def of_pairs(self) -> list[Links]:
        """For each example that was given as terms, the candidates that have those."""
        learning, spans, every = self._snapshot.learning, self.text.linkable.spans, self.answers.candidates
        keys, matches = learning.term_index.find({key for pair in self.relation.pairs for key in pair}, {})
        is_term = {key: matches.spans[matches.phrase == n].distinct().rows_of(spans) >= 0 for n, key in enumerate(keys)}
        pairs = (pair for pair in self.relation.pairs if is_term.keys() >= set(pair))
        return [every[is_term[pair[0]][every.first] & is_term[pair[-1]][every.second]] for pair in pairs]

    @property
    def has_both_answers(self) -> bool:
        return bool(
            np.bincount(self.status, minlength=UNLABELLED)[:UNLABELLED].min() >= tuning.FEWEST_ANSWERS_OF_A_KIND
        )

    @cached_property
    def chance(self) -> Floats:
        """For each link. That of a decided one is its answer."""
        return self.with_answers(self.links, expit(self.log_odds))

    def with_answers(self, links: Links, chance: Floats) -> Floats:
        status = self.answers.status(links)
        return np.where(status == UNLABELLED, chance, status == POSITIVE)

    @cached_property
    def model(self) -> LinkModel:
        model, _ = _weights(self._snapshot, self.relation)
        assert model, "A relation without candidates has no weights."
        return model

    @cached_property
    def log_odds(self) -> Floats:
        return self.model.log_odds(self.described)

    def fit(self) -> LinkModel:
        """First to the answers and the hints, and then to its own chances for the undecided candidates too."""
        relation, is_open = self.relation, self.status == UNLABELLED
        fitter = LinkFitter(self.described, reads_sentences=self.reads_sentences)
        weight, right = (self.status != UNLABELLED) * 1.0, (self.status == POSITIVE) * 1.0
        for rows, chance, total in self._hints():
            is_used = is_open[rows]
            share = min(total / max(is_used.sum(), 1), 1)
            weight[rows[is_used]] += share
            right[rows[is_used]] += share * np.broadcast_to(chance, len(rows))[is_used]
        steps = tuning.LINK_STEPS * (2 if relation.taught else 1)
        model = fitter.fit(right / weight.clip(1e-9), weight, steps)
        if not (self.has_both_answers and is_open.any()):
            return model
        share = is_open * min(tuning.WEIGHT_OF_OWN_GUESSES / is_open.sum(), tuning.MOST_WEIGHT_OF_A_GUESS)
        right += share * expit(tuning.SHARPENING * model.log_odds(self.described))
        return fitter.fit(right / (weight + share), weight + share, steps)

    def _hints(self) -> Iterator[tuple[Ints, Floats | float, float]]:
        """Some rows, the chance that they are taken to have, and their weight together."""
        relation = self.relation
        background = np.argsort(self.draws(self.links), kind="stable")[: tuning.BACKGROUND_LINKS]
        yield background, self._prior()[background], tuning.WEIGHT_OF_PRIOR
        for links in self.of_pairs:
            yield np.flatnonzero(self.links.among(links)), *tuning.OF_A_PAIR
        for known in relation.patterns.values():
            if not known.is_guess:
                yield self.rows_of(known.pattern), *tuning.OF_AN_ACCEPTED_PATTERN
        for pattern in sorted(relation.rejected_patterns, key=str):
            yield self.rows_of(pattern), *tuning.OF_A_REJECTED_PATTERN

    def _prior(self) -> Floats:
        if self.relation.ends == 1:
            return np.full(len(self.links), tuning.BUILT_IN_PRIOR if self.relation.is_built_in else tuning.LINK_PRIOR)
        # The two ends count as words, so that no gap is 0.
        return np.asarray(
            expit(logit(tuning.LINK_PRIOR) + np.log(tuning.USUAL_GAP / (self.described.zones.between.size + 2)))
        )


def pool_of(snapshot: Snapshot, relation: Relation, progress: Progress = silent) -> Pool:
    pool: Pool = snapshot.derived(_pool, relation)
    if pool.reads_sentences and progress is not silent:
        # The one slow part, which is done once for each sentence.
        pool.described.embeddings.of(pool.described.sentences, progress)
    return pool


def _pool(snapshot: Snapshot, relation: Relation) -> Pool:
    # The snapshot keeps this. Were it kept in turn, its large arrays would wait for the garbage collector.
    return Pool(proxy(snapshot), relation)


def link_models(snapshot: Snapshot) -> dict[str, LinkModel]:
    """By key, the weights that take part in extraction. A built-in role's only choose its cards."""
    models: dict[str, LinkModel] = {}
    for key, relation in snapshot.rules.relations.items():
        has_examples = relation.taught or len(relation.answers) >= tuning.FEWEST_ANSWERS_OF_A_KIND
        if snapshot.settings.estimate and has_examples and not relation.is_built_in:
            model, is_ready = _weights(snapshot, relation)
            models |= {key: model} if model and is_ready else {}
    return models


def _weights(snapshot: Snapshot, relation: Relation) -> tuple[LinkModel | None, bool]:
    cache = snapshot.learning.cache
    return cache.get(_stored, relation.key, _ground(snapshot, relation), snapshot=snapshot, kept=_RELATIONS_KEPT)


def _ground(snapshot: Snapshot, relation: Relation) -> str:
    """A fingerprint of all that the weights depend on, apart from the text."""
    persons = sorted(str(pattern) for pattern, known in relation.own_patterns.items() if not known.is_guess)
    own = [relation.name, relation.signatures, relation.pairs, persons, sorted(map(str, relation.rejected_patterns))]
    return fingerprint(own, sorted(relation.excludes), snapshot.settings.encoder, snapshot.derived(_ground_of_spans))


def _ground_of_spans(snapshot: Snapshot) -> str:
    """The same for the spans. An answer on any relation's link bears on them."""
    rules, marks, settings = snapshot.rules, snapshot.marks, snapshot.settings
    return fingerprint(
        [_answers(relation) for relation in rules.relations.values()],
        [rules.labels, rules.all_terms, sorted(rules.rejected_terms), sorted(rules.dropped_terms)],
        [list(map(repr, rules.patterns.values())), dict(rules.word_lists)],
        [list(marks.places.items()), list(marks.confirmed.items()), list(marks.former_labels.items())],
        [(place, sorted(sentence.labels)) for place, sentence in marks.sentences.items()],
        [settings.fuzzy, settings.common_words, settings.model_dump(include=set(ExtractionSettings.model_fields))],
        refined(snapshot) if snapshot.uses_weights else None,
    )


def _answers(relation: Relation) -> list[object]:
    answers = [(place, answer.signature, answer.is_right) for place, answer in relation.answers.items()]
    return [answers, sorted(relation.taught)]


def _stored(key: str, ground: str, *, snapshot: Snapshot) -> tuple[LinkModel | None, bool]:
    """With its file, labelling new text need not load the project's own."""
    files: Cache = snapshot.learning.cache.part(f"relation-{fingerprint(key)}")
    arrays = files.stored_last(_fitted, ground, snapshot=snapshot, key=key)
    return (LinkModel.from_arrays(arrays), bool(arrays["is_ready"])) if "keys" in arrays else (None, False)


def _fitted(_: str, *, snapshot: Snapshot, key: str) -> Arrays:
    pool = pool_of(snapshot, snapshot.rules.relations[key])
    return pool.fit().to_arrays() | {"is_ready": np.array(pool.has_both_answers)} if len(pool.links) else {}
