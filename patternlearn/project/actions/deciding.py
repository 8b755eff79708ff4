"""Recording a person's decisions."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any, get_args

from patternlearn.corpus.annotation import language_of
from patternlearn.corpus.marks import text_name
from patternlearn.errors import InputError
from patternlearn.language.plurals import inflections
from patternlearn.language.tokenizer import term_key
from patternlearn.patterns.decisions import Decision
from patternlearn.patterns.draft import Verdict
from patternlearn.patterns.items import Item
from patternlearn.patterns.parser import parse_link_pattern, parse_pattern
from patternlearn.patterns.rules import Rules
from patternlearn.patterns.vocabulary import Vocabulary, vocabulary_of
from patternlearn.project.actions.sentences import sentence_answer
from patternlearn.project.log.changes import Decided, SentencesAnswered
from patternlearn.project.log.rulings import Ruling, corrected
from patternlearn.project.queries.items import find_item
from patternlearn.project.queries.provenance import Provenance
from patternlearn.project.workspace import Workspace, Writer


def decide(space: Workspace, decisions: Iterable[Decision], action: str | None) -> list[tuple[Item, str]]:
    # They may be made by calls to the project, which cannot be answered in the middle of a write.
    decisions = list(decisions)
    with space.writing(action) as writer:
        if writer.is_repeat:
            return []
        rulings, sentences, overruled = [], [], []
        for decision in decisions:
            try:
                step, item = find_item(writer.state, writer.store, decision.id)
                if item.kind == "sentence":
                    sentences.append(sentence_answer(writer, decision, item, step, space.language)._asdict())
                elif item.is_of_a_relation:
                    rulings.append(_relations_ruling(writer, decision, item, step, space.pipeline))
                else:
                    rulings.append(_ruling(writer, decision, item, step, space.pipeline))
            except InputError as error:
                raise InputError(f"{decision.place}: {error}" if decision.place else str(error)) from None
            if verdict := writer.state.verdict(item):
                overruled.append((item, verdict))
        if action is None and _repeats_the_last_event(writer, rulings, sentences):
            return []
        _record(writer, rulings)
        if sentences:
            writer.record(SentencesAnswered(sentences))
        return overruled


def _repeats_the_last_event(writer: Writer, rulings: list[Ruling], sentences: list[dict[str, Any]]) -> bool:
    """As a second click does. Recorded twice, the decisions would outlast an undo."""
    last = writer.state.events[-1].change
    if sentences:
        return (
            not rulings and isinstance(last, SentencesAnswered) and json.dumps(last.sentences) == json.dumps(sentences)
        )
    if not isinstance(last, Decided) or last.source != "person":
        return False
    earlier, now = (
        [(r.item.identity, r.verdict, r.correction, r.seen_in) for r in made] for made in (last.rulings, rulings)
    )
    return earlier == now


def retract(space: Workspace, wanted: str | Item) -> None:
    with space.writing() as writer:
        provenance = Provenance(writer.state, writer.store, space.language)
        known = provenance.find(wanted)
        rejected = Ruling(_with_spellings(known.item, writer.state.rules, space.language), "reject")
        _record(writer, [rejected, *(Ruling(other.item, "withdraw") for other in provenance.dependants(known)[0])])


def _record(writer: Writer, rulings: list[Ruling]) -> None:
    """The last answer on an item replaces an earlier correction of it, with all that the correction brought in."""
    last = {ruling.item.identity: ruling for ruling in rulings}
    rulings = [ruling for ruling in rulings if not ruling.correction or last[ruling.item.identity] is ruling]
    earlier = [made for identity, made in writer.state.corrections.items() if identity in last]
    unshown = [
        ruling.item for ruling in rulings if ruling.step is None and ruling.item.evidence.keys() & {"examples", "links"}
    ]
    if rulings:
        replaces = [(made.event.number, made.shown_id) for made in earlier]
        writer.record(Decided.of("person", rulings, replaces), items=unshown)


def _ruling(writer: Writer, decision: Decision, item: Item, step: int | None, pipeline: str) -> Ruling:
    rules, language = writer.state.rules, language_of(pipeline)
    if decision.verdict not in get_args(Verdict):
        raise InputError(f"{decision.verdict!r} is no verdict. Use accept, reject or wrong-boundary.")
    if decision.spans is not None:
        raise InputError(f"Only a sentence takes `spans`, and this is a {item.kind}. Leave them out.")
    meant = _as_meant(decision, item, language)
    # A pattern that is in force may be accepted again, whatever has become of its layers.
    if meant.kind == "pattern" and decision.verdict != "reject" and not rules.known(meant):
        vocabulary(writer, pipeline).parse(decision.text or meant.content)
    # Only a term can belong to no label.
    rules.check_labels(meant.labels if meant.kind == "pattern" else filter(None, meant.labels))
    seen_in = decision.seen_in and text_name(decision.seen_in)
    if meant.identity == item.identity or decision.verdict == "reject":
        meant = _with_spellings(meant, rules, language) if decision.verdict == "reject" else meant
        return Ruling(meant, decision.verdict, step, seen_in=seen_in)
    if meant.content == item.content and decision.verdict == "wrong-boundary":
        return Ruling(item, "wrong-boundary", step, seen_in=seen_in)
    return Ruling(_with_spellings(item, rules, language), "accept", step, meant, seen_in)


def _relations_ruling(writer: Writer, decision: Decision, item: Item, step: int | None, pipeline: str) -> Ruling:
    """A `label` names another relation, and a `text` corrects a pattern."""
    rules, is_link = writer.state.rules, item.kind == "link"
    if decision.verdict not in ("accept", "reject") or decision.spans is not None or (is_link and decision.text):
        raise InputError("A relation's cards take the verdict accept or reject, and only a pattern a corrected `text`.")
    relation = rules.relation(decision.label or item.label)
    content = item.content if decision.text is None else str(parse_link_pattern(decision.text))
    meant = corrected(item, relation.name, content, item.text if is_link else content, relation.key)
    relation.check_ends(len(meant.link.ends if is_link else parse_link_pattern(content).targets))
    if not is_link and decision.verdict == "accept" and not rules.known(meant):
        vocabulary(writer, pipeline).parse_link_pattern(content)
    seen_in = decision.seen_in and text_name(decision.seen_in)
    if meant.identity == item.identity or decision.verdict == "reject":
        return Ruling(meant, decision.verdict, step, seen_in=seen_in)
    return Ruling(item, "accept", step, meant, seen_in)


def _as_meant(decision: Decision, item: Item, language: str) -> Item:
    label = item.label if decision.label is None else decision.label
    if decision.text is None:
        return corrected(item, label, item.content, item.text)
    if item.kind == "pattern":
        printed = str(parse_pattern(decision.text))
        return corrected(item, label, printed, printed)
    if not (key := term_key(decision.text, language)):
        raise InputError("The corrected text is empty. Leave it out, or type the term.")
    return corrected(item, label, key, " ".join(decision.text.split()))


def _with_spellings(item: Item, rules: Rules, language: str) -> Item:
    """A term with the spellings that go with it in the lexicon, and with its inflections that were only guessed."""
    if item.kind != "term":
        return item
    inflected = (rules.terms.get(key) for key in inflections(item.key, language))
    others = [term for term in inflected if term and term.is_guess and term.label == item.label]
    others += rules.spellings.get(item.key, []) if rules.known(item) else []
    spellings = dict(item.evidence.get("spellings", [])) | {term.key: term.text for term in others}
    return replace(item, evidence=item.evidence | {"spellings": list(spellings.items())})


def vocabulary(writer: Writer, pipeline: str) -> Vocabulary:
    return vocabulary_of(writer.state.rules, writer.store.documents_with_layers(writer.state.holdings.size), pipeline)
