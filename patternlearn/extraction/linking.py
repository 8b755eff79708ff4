"""Relations to links, by "Who wins": a person's answer on the link, then their patterns, then guesses."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from patternlearn import tuning
from patternlearn.arrays import Bools, Floats, Ints, run_starts
from patternlearn.corpus.marks import LinkPlace
from patternlearn.extraction.claims import Standing, Table
from patternlearn.models.link_cues import LINK_FEATURES, LINK_MEANINGS, DescribedLinks
from patternlearn.models.link_model import LinkModel
from patternlearn.patterns.link_language import LinkPattern
from patternlearn.patterns.link_matcher import LinkMatcher
from patternlearn.patterns.linkable import Links
from patternlearn.patterns.relations import AcceptedLinkPattern, Relation

LINK_RULE = "person: this link"


@dataclass(frozen=True, eq=False)
class LinkClaims(Table):
    first: Ints
    second: Ints
    confidence: Floats
    rule: NDArray[np.object_]
    standing: Ints

    @classmethod
    def of(cls, links: Links, confidence: Any, rule: Any, standing: Standing = Standing.GUESS) -> Self:
        """Each column is given whole, or as one value for all the links."""
        kinds = ((confidence, float), (rule, object), (standing, np.int8))
        columns: list[Any] = [np.full(len(links), value, kind) for value, kind in kinds]
        return cls(links.first, links.second, *columns)

    @classmethod
    def join(cls, parts: Iterable["LinkClaims"]) -> Self:
        filled: Sequence[LinkClaims] = [cls.of(Links.concatenate([]), 0, ""), *parts]
        return cls.stacked(filled)

    @property
    def links(self) -> Links:
        return Links(self.first, self.second)

    @property
    def is_guess(self) -> Bools:
        return np.asarray(self.standing == Standing.GUESS)

    def best(self) -> Self:
        """In order, the strongest claim to each link."""
        keys = self.links.keys
        order = np.lexsort((-self.confidence, self.standing, keys))
        return self[order[run_starts(keys[order])]]


def pattern_links(matcher: LinkMatcher, relation: Relation, pattern: LinkPattern) -> Links:
    links = matcher.match(pattern)
    return links[matcher.linkable.fit(links, relation.signatures_of(pattern))]


def link_rule(known: AcceptedLinkPattern) -> str:
    return f"{'built-in' if known.source == 'built-in' else 'pattern'}: {known.pattern}"


def pattern_claims(matcher: LinkMatcher, relation: Relation, patterns: Iterable[AcceptedLinkPattern]) -> LinkClaims:
    """Ties fall alike, whenever each pattern was learned."""
    parts = []
    for known in sorted(patterns, key=lambda known: str(known.pattern)):
        links = pattern_links(matcher, relation, known.pattern)
        if known.is_guess:
            parts.append(LinkClaims.of(links, min(known.precision, tuning.SUREST_GUESS), link_rule(known)))
        else:
            parts.append(LinkClaims.of(links, known.precision, link_rule(known), Standing.PATTERN))
    return LinkClaims.join(parts).best()


def weighed(claims: LinkClaims, candidates: DescribedLinks, model: LinkModel, threshold: float) -> LinkClaims:
    """A person's claims, and the weights' guesses in place of the patterns'. One names any pattern that agrees."""
    links, parts = candidates.links, model.by_feature(candidates)
    chance = expit(model.intercept + parts.sum(axis=1))
    reasons = np.array([f"estimate: {LINK_MEANINGS[name]}" for name in LINK_FEATURES], object)
    claim = claims.links.rows_of(links)
    rule = np.where(claim >= 0, np.append(claims.rule, "")[claim], reasons[parts.argmax(axis=1)])
    guesses = LinkClaims.of(links, chance.clip(max=tuning.SUREST_GUESS), rule)[chance >= threshold]
    persons = claims[~claims.is_guess]
    candidate = links.rows_of(persons.links)
    confidence = np.where(candidate >= 0, np.append(chance, 0)[candidate], persons.confidence)
    return LinkClaims.join([replace(persons, confidence=confidence), guesses]).best()


def with_answers(matcher: LinkMatcher, claims: LinkClaims, answers: Mapping[LinkPlace, bool]) -> LinkClaims:
    answered, is_found = matcher.linkable.locate(list(answers))
    accepted = answered[np.array(list(answers.values()), bool)[is_found]]
    kept = claims[~claims.links.among(answered)]
    return LinkClaims.join([kept, LinkClaims.of(accepted, 1, LINK_RULE, Standing.PLACE)]).best()


def without_excluded(relations: Sequence[Relation], claims: Mapping[str, LinkClaims]) -> dict[str, LinkClaims]:
    """Of two relations that exclude each other, the stronger claim to some spans holds. A person's answers all do."""
    kept = {}
    for relation in relations:
        own = claims[relation.key]
        loses = np.zeros(len(own.first), bool)
        for key in relation.excludes & claims.keys():
            loses |= _is_beaten(own, claims[key], wins_ties=relation.key < key)
        kept[relation.key] = own[~loses | (own.standing == Standing.PLACE)]
    return kept


def _is_beaten(own: LinkClaims, rivals: LinkClaims, *, wins_ties: bool) -> Bools:
    """The order of the ends does not count."""
    rivals = LinkClaims(
        rivals.links.earlier, rivals.links.later, rivals.confidence, rivals.rule, rivals.standing
    ).best()
    rival = rivals.links.rows_of(Links(own.links.earlier, own.links.later))
    rows = np.flatnonzero(rival >= 0)
    own, rivals = own[rows], rivals[rival[rows]]
    is_less_sure = own.confidence < rivals.confidence if wins_ties else own.confidence <= rivals.confidence
    is_beaten = np.zeros(len(rival), bool)
    is_beaten[rows] = np.where(own.standing == rivals.standing, is_less_sure, own.standing > rivals.standing)
    return is_beaten
