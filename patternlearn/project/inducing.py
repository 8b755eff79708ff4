"""Running an induction on a project's annotated documents, and recording it as a step."""

from dataclasses import replace

from patternlearn.corpus.documents import Document
from patternlearn.corpus.gold import Gold
from patternlearn.corpus.spans import Spans
from patternlearn.errors import InputError
from patternlearn.patterns.items import Example, Proposal, examples
from patternlearn.progress import Progress
from patternlearn.project.log import new_action
from patternlearn.project.rounds import decide_unattended, next_round, record_step
from patternlearn.project.workspace import Workspace

_EXAMPLES_OFFERED = 300


def gold_documents(space: Workspace) -> list[Document]:
    """Every document with its gold spans, if it has any: those marked complete, or else those that came with it."""
    state = space.state()
    spelled = {label.casefold(): label for label in state.rules.labels}

    def gold(number: int, document: Document) -> Document:
        if marked := state.complete.get(number):
            return replace(document, spans=state.gold_now(marked.spans, marked.event))
        if not document.spans:
            return document
        spans = (
            s._replace(label=spelled.setdefault(s.label.casefold(), s.label)) for s in state.gold_now(document.spans)
        )
        return replace(document, spans=tuple(spans))

    return [gold(number, document) for number, document in enumerate(space.documents())]


def training_gold(space: Workspace, *, learning: bool = True) -> Gold:
    """The gold that is not held out, on the learners' corpus or on the whole."""
    documents, held_out = gold_documents(space), space.log.state.held_out
    annotated = {
        n: document.spans for n, document in enumerate(documents) if document.spans is not None and n not in held_out
    }
    return Gold.locate(space.corpus(learning=learning), annotated)


def alignable(space: Workspace) -> tuple[dict[str, Spans], dict[str, list[Example]]]:
    """By label, the annotated spans or, without any, those of the terms; and a spread of them to choose from."""

    def find() -> tuple[dict[str, Spans], dict[str, list[Example]]]:
        labelled = training_gold(space).by_label or space.labeller(learning=True).label(space.log.state.rules).by_label
        some = {
            label: spans[:: len(spans) // _EXAMPLES_OFFERED + 1] for label, spans in labelled.items() if len(spans) > 1
        }
        return labelled, {
            label: examples(space.corpus(learning=True), s, ["positive"] * len(s)) for label, s in some.items()
        }

    space.state()
    return space.part("alignable", space.log.last, find)


def run_induction(space: Workspace, accept: bool, progress: Progress) -> None:
    from patternlearn.alignment.induction import induce_pairs, learn_priors, pair_item, threshold_curve

    space.corpus(progress)
    gold, settings = training_gold(space), space.state().settings
    if len(gold.spans) < 2:
        raise InputError(
            "Alignment needs annotated spans, and this project has fewer than two. Load JSONL with `spans`, CoNLL or "
            "PubTator; or set aligned_patterns, to align the spans of accepted terms in each round."
        )
    layers = space.layers(learning=True)
    pairs = induce_pairs(layers, gold, settings, progress)
    learned = learn_priors(layers, gold, space.embeddings(settings.encoder) if settings.estimate else None, progress)
    items = [pair_item(pair, gold) for pair in pairs]
    progress("Saving", 0, 1)
    with space.transaction(write=True) as store:
        action = new_action()
        summary = {"labels": gold.labels, "examples": len(gold.spans), "left_out": gold.left_out}
        data = summary | {"learned": store.put_arrays(learned.to_arrays()), "curve": threshold_curve(pairs, gold)}
        space.record(store, "induction", data, action)
        verdict = space.log.state.verdict
        items = [item for item in items if verdict(item) != "reject"]
        record_step(space, store, next_round(space), "aligned", Proposal(items), settings, action)
        if accept:
            decide_unattended(
                space, store, [i for i in items if i.score >= settings.min_precision and not verdict(i)], action
            )
