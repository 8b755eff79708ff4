"""Running an induction on a project's annotated documents, and recording it as a step."""

from patternlearn.corpus.gold import Gold
from patternlearn.corpus.spans import Spans
from patternlearn.errors import InputError
from patternlearn.patterns.items import Example, Proposal, examples
from patternlearn.progress import Progress
from patternlearn.project.rounds import decide_unattended, next_round, record_step
from patternlearn.project.state import new_action
from patternlearn.project.workspace import Workspace

_EXAMPLES_OFFERED = 300


def training_gold(space: Workspace) -> Gold:
    spelled = {label.casefold(): label for label in space.state().rules.labels}
    annotated = {
        number: [span._replace(label=spelled.setdefault(span.label.casefold(), span.label)) for span in document.spans]
        for number, document in enumerate(space.documents())
        if document.spans is not None
    }
    return Gold.locate(space.corpus(), annotated)


def alignable(space: Workspace) -> tuple[dict[str, Spans], dict[str, list[Example]]]:
    """By label, the annotated spans or, without any, those of the terms; and a spread of them to choose from."""

    def find() -> tuple[dict[str, Spans], dict[str, list[Example]]]:
        labelled = training_gold(space).by_label or space.labeller().label(space.log.state.rules).by_label
        some = {
            label: spans[:: len(spans) // _EXAMPLES_OFFERED + 1] for label, spans in labelled.items() if len(spans) > 1
        }
        return labelled, {label: examples(space.corpus(), s, ["positive"] * len(s)) for label, s in some.items()}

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
    layers = space.layers()
    pairs = induce_pairs(layers, gold, settings, progress)
    learned = learn_priors(layers, gold, space.embeddings(settings.encoder) if settings.estimate else None, progress)
    items = [pair_item(pair, gold) for pair in pairs]
    progress("Saving", 0, 1)
    with space.transaction(write=True) as store:
        action = new_action()
        summary = {"labels": gold.labels, "examples": len(gold.spans), "left_out": gold.left_out}
        data = summary | {"learned": store.put_arrays(learned.to_arrays()), "curve": threshold_curve(pairs, gold)}
        space.record(store, "induction", data, action)
        verdicts = space.log.state.verdicts
        items = [item for item in items if verdicts.get(item.id) != "reject"]
        record_step(space, store, next_round(space), "aligned", Proposal(items), settings, action)
        if accept:
            decide_unattended(
                space, store, [i for i in items if i.score >= settings.min_precision and i.id not in verdicts], action
            )
