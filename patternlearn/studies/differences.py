"""How far the rules alone are from the whole extractor."""

from typing import NamedTuple

from patternlearn.extraction.extractor import Extractor
from patternlearn.extraction.spans import in_corpus
from patternlearn.progress import Progress, counted
from patternlearn.snapshot import Snapshot

MOST_TOKENS_COMPARED = 150_000


class Differences(NamedTuple):
    documents: int
    """How many were compared."""
    full: int
    missed: int
    """Spans of the whole extractor that the rules do not give, with those edges and that label."""
    added: int


def differences(snapshot: Snapshot, progress: Progress) -> Differences:
    """In the project's own documents or, if they are many, in every second, third or later one."""
    positions = snapshot.text.positions[:: len(snapshot.text.corpus(progress)) // MOST_TOKENS_COMPARED + 1]

    def spans(stage: str, *, rules_only: bool) -> set[tuple[int, int, int, str]]:
        results = counted(in_corpus(snapshot, positions, rules_only=rules_only), stage, len(positions), progress)
        return {(number, *span[:3]) for number, (_, found) in enumerate(results) for span in found}

    full, by_rules = spans("Extracting", rules_only=False), spans("Extracting by the rules", rules_only=True)
    return Differences(len(positions), len(full), len(full - by_rules), len(by_rules - full))


def note_on_differences(snapshot: Snapshot, progress: Progress) -> str:
    if not (snapshot.settings.estimate and Extractor.of(snapshot).learned.span_model):
        return "No weights are in use, so 0 spans differ from the full extractor's."
    found, total = differences(snapshot, progress), len(snapshot.text.positions)
    where = (
        f"the project's {total:,}" if found.documents == total else f"{found.documents:,} of the project's {total:,}"
    )
    return (
        f"In {where} documents, {found.missed + found.added:,} spans differ from the full extractor's: "
        f"the rules lack {found.missed:,} of its {found.full:,}, and give {found.added:,} others."
    )
