"""Links and a relation's patterns as items, with their evidence."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

import numpy as np
from scipy.special import expit

from patternlearn import tuning
from patternlearn.arrays import Floats, Ints
from patternlearn.corpus.marks import LinkPlace
from patternlearn.extraction.link_weights import Pool
from patternlearn.extraction.linking import pattern_claims, pattern_links
from patternlearn.models.features import START
from patternlearn.models.link_cues import LINK_FEATURES
from patternlearn.models.measures import Counts
from patternlearn.patterns.items import (
    NEGATIVE,
    POSITIVE,
    STATUSES,
    UNLABELLED,
    Evidence,
    Item,
    LinkExample,
    UnlabelledTerm,
    link_content,
    link_text_of,
)
from patternlearn.patterns.link_language import LinkPattern
from patternlearn.patterns.linkable import Linkable, Links
from patternlearn.snapshot import Snapshot

_LINKS_NAMED, _LINKS_WEIGHED, _SUPPORTS_KEPT = 30, 300, 20
_EXAMPLES_KEPT = {UNLABELLED: 5, POSITIVE: 2, NEGATIVE: 2}


def link_examples(linkable: Linkable, links: Links, status: Ints) -> list[LinkExample]:
    sentences = linkable.corpus.offsets(linkable.corpus.sentences[linkable.sentence[links.first]])
    rows = zip(sentences, linkable.places(links), status.tolist(), strict=True)
    return [LinkExample(*sentence, place.ends, STATUSES[number]) for sentence, place, number in rows]


def _texts(linkable: Linkable, places: Sequence[LinkPlace]) -> list[str]:
    return [link_text_of(linkable.corpus.texts[place.document], place.ends) for place in places]


def _spread(links: Links, most: int) -> Links:
    return links[:: len(links) // most + 1] if len(links) > most else links


def link_cards(snapshot: Snapshot, pool: Pool, rows: Ints) -> list[Item]:
    relation, linkable, links = pool.relation, pool.text.linkable, pool.links[rows]
    places, parts = linkable.places(links), pool.model.by_feature(pool.describe(links))
    examples = link_examples(linkable, links, pool.status[rows])
    matcher = pool.matcher.within(links)
    matched = {
        known: links.among(pattern_links(matcher, relation, known.pattern)) for known in relation.patterns.values()
    }
    items = []
    for row, (place, text) in enumerate(zip(places, _texts(linkable, places), strict=True)):
        ends = [links.first[row], links.second[row]][: relation.ends]
        reasons = [(START, pool.model.intercept), *zip(LINK_FEATURES, parts[row].tolist(), strict=True)]
        evidence = Evidence(
            relation=relation.key,
            doc=snapshot.text.all_documents[place.document].id,
            signature=[linkable.labels[linkable.label[end]] for end in ends],
            links=[examples[row]],
            reasons=[(name, round(part, 3)) for name, part in reasons],
            patterns=[(str(known.pattern), known.score) for known, has_it in matched.items() if has_it[row]],
        )
        chance = round(float(expit(pool.log_odds[rows[row]])), 4)
        items.append(Item("link", relation.name, link_content(place), text, chance, evidence))
    return items


def counts_of(status: Ints, mean_chance: float) -> Counts:
    """Over links, each of which counts once. `mean_chance` is that of the undecided ones."""
    p, n, u = np.bincount(status, minlength=len(STATUSES)).astype(float)[:, None]
    return Counts(p, n, u, expected_negatives=u * (1 - mean_chance), sqrt_positive=p, sqrt_all=p + n + u)


def measured(snapshot: Snapshot, counts: Counts) -> float:
    """The measures take the logarithm of |P|, and a pattern without positives scores 0."""
    return max(float(snapshot.measures[snapshot.settings.measure].score(counts)[0]), 0) if counts.p[0] else 0.0


def link_pattern_card(snapshot: Snapshot, pool: Pool, pattern: LinkPattern, *, with_gains: bool = True) -> Item:
    """With its evidence from the whole text. The weights judge an even sample of its undecided links."""
    relation, linkable = pool.relation, pool.text.linkable
    links = pattern_links(pool.text.matcher, relation, pattern)
    status = pool.answers.status(links)
    is_counted = linkable.corpus.is_evidence[linkable.spans.start[links.first]] | (status != UNLABELLED)
    by_status = [links[is_counted & (status == number)] for number in range(len(STATUSES))]
    weighed = _spread(by_status[UNLABELLED], _LINKS_WEIGHED)
    chance = _chances(pool, weighed)
    counts = counts_of(status[is_counted], float(chance.mean()) if len(chance) else 0)
    right = counts.p + counts.u - counts.expected_negatives
    shown = Links.concatenate(_spread(by_status[number], most) for number, most in _EXAMPLES_KEPT.items())
    positive, negative = (Counter(_texts(linkable, linkable.places(by_status[n]))) for n in (POSITIVE, NEGATIVE))
    evidence = Evidence(
        relation=relation.key,
        measure=snapshot.settings.measure,
        counts={name: round(float(column[0]), 6) for name, column in asdict(counts).items()},
        precision=round(float(right[0] / (counts.all[0] + tuning.IMAGINED_MISTAKES)), 4),
        positive=positive.most_common(_LINKS_NAMED),
        negative=negative.most_common(_LINKS_NAMED),
        unlabelled=_unlabelled(linkable, weighed, chance),
        links=link_examples(linkable, shown, pool.answers.status(shown)),
        supports=list(map(link_content, linkable.places(by_status[POSITIVE][:_SUPPORTS_KEPT]))),
    )
    if with_gains:
        undecided = links[status == UNLABELLED]
        in_force = relation.patterns_in_force(snapshot.settings.min_link_confidence)
        found = pattern_claims(pool.text.matcher.within(undecided), relation, in_force).links
        evidence["adds"] = {"links": int(np.count_nonzero(found.rows_of(undecided) < 0))}
    return Item("link-pattern", relation.name, str(pattern), str(pattern), measured(snapshot, counts), evidence)


def _chances(pool: Pool, links: Links) -> Floats:
    if not (len(links) and len(pool.links)):
        return np.full(len(links), tuning.LINK_PRIOR)
    rows = pool.links.rows_of(links)
    return pool.chance[rows] if (rows >= 0).all() else expit(pool.model.log_odds(pool.describe(links)))


def _unlabelled(linkable: Linkable, links: Links, chance: Floats) -> list[UnlabelledTerm]:
    """Some links, each with its chance."""
    rows = np.arange(len(links))[:: len(links) // _LINKS_NAMED + 1]
    named = zip(_texts(linkable, linkable.places(links[rows])), chance[rows].round(3).tolist(), strict=True)
    return [UnlabelledTerm(text, 1, score, False, []) for text, score in named]
