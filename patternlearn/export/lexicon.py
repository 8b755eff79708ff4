"""The terms and the patterns as tables."""

from collections.abc import Iterator, Mapping, Sequence

from patternlearn.export.tables import json_line, to_csv, unclashed
from patternlearn.patterns.relations import AcceptedLinkPattern
from patternlearn.patterns.rules import AcceptedPattern, Rules, Term

_TERM_COLUMNS = ("label", "term", "round", "score", "source")
Table = tuple[list[str], list[Sequence[object]]]


def terms_csv(rules: Rules) -> str:
    return to_csv(*_term_table(rules, rules.labelled_terms, {}))


def patterns_csv(rules: Rules) -> str:
    """A relation's patterns have its name as their label. The built-in ones are left out."""
    accepted: list[AcceptedPattern | AcceptedLinkPattern] = list(rules.patterns.values())
    accepted += [known for relation in rules.relations.values() for known in relation.own_patterns.values()]
    rows = ((known.label, str(known.pattern), known.round, round(known.score, 4), known.source) for known in accepted)
    return to_csv(["label", "pattern", "round", "score", "source"], rows)


def lexicon_table(rules: Rules, spans: Mapping[str, int], learned_from: Mapping[str, Sequence[str]]) -> Table:
    """Every term, with its number of spans and its origins, both given by its key."""
    terms = rules.all_terms
    more: dict[str, Sequence[object]] = {
        "spans": [spans.get(term.key, 0) for term in terms],
        "spellings": [" | ".join(other.text for other in rules.spellings.get(term.key, [])) for term in terms],
        "spelling_of": [rules.terms[term.group].text if term.group in rules.terms else "" for term in terms],
        "learned_from": [" | ".join(learned_from[term.key]) for term in terms],
    }
    return _term_table(rules, terms, more)


def seed_columns(rules: Rules) -> list[str]:
    return list(dict.fromkeys(name for term in rules.terms.values() for name in rules.columns_of(term)))


def _term_table(rules: Rules, terms: Sequence[Term], more: dict[str, Sequence[object]]) -> Table:
    names = unclashed(seed_columns(rules), [*_TERM_COLUMNS, *more], "seed_")
    rows: list[Sequence[object]] = []
    for term, *cells in zip(terms, *more.values(), strict=True):
        own = [rules.columns_of(term).get(name, "") for name in names]
        rows.append((term.label, term.text, term.round, round(term.score, 4), term.source, *cells, *own))
    return [*_TERM_COLUMNS, *more, *names.values()], rows


def entity_ruler_lines(rules: Rules) -> Iterator[str]:
    for term in rules.labelled_terms:
        main = rules.columns_of(term).get("id") or rules.main_term(term).text
        yield json_line({"label": term.label, "pattern": term.text, "id": main})
