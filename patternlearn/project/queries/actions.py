"""Saying in words what an action did."""

from collections import Counter
from collections.abc import Sequence
from textwrap import shorten
from typing import NamedTuple

from patternlearn.project.log import changes
from patternlearn.project.log.events import Event
from patternlearn.project.log.rulings import Ruling

_DOING = {"accept": "accepting", "reject": "rejecting", "withdraw": "withdrawing"}
_ON_A_SENTENCE = {"accept": "confirming", "corrected": "correcting", "reject": "setting aside"}
_QUOTED_CHARACTERS = 50


class Action(NamedTuple):
    """One act of a person, which is undone as a whole."""

    id: str
    summary: str
    """It fits after "Undo": `accepting “aspirin” as Drug`."""
    time: str
    who: str


def describe(events: Sequence[Event]) -> Action | None:
    """From the events of one action."""
    return Action(events[0].action, _summary(events), events[0].time, events[0].who) if events else None


def describe_all(events: Sequence[Event]) -> str:
    """What some events hold in all. Steps alone decide nothing, and are not named."""
    counts: Counter[tuple[str, str]] = Counter()
    for event in events:
        match event.change:
            case changes.Decided(source="auto", rulings=rulings):
                guesses = (ruling.item for ruling in rulings if ruling.accepted)
                for item in guesses:
                    kind = "term" if item.kind == "term" else "pattern"
                    counts[f"guessed {kind}", f"guessed {kind}s"] += 1
                    counts["other spelling", "other spellings"] += len(item.spellings)
            case changes.Decided(source="sentence", decisions=made):
                counts["term from annotated text", "terms from annotated text"] += len(made)
            case changes.Decided(decisions=made) | changes.SentencesAnswered(sentences=made):
                counts["decision", "decisions"] += len(made)
            case changes.Configured():
                counts["change of settings", "changes of settings"] += 1
            case changes.Generalised() | changes.Induced():
                counts["set of learned weights", "sets of learned weights"] = 1
    parts = [_counted(count, *nouns) for nouns, count in counts.items() if count]
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def _summary(events: Sequence[Event]) -> str:
    kinds = {type(event.change) for event in events}
    match events[0].change:
        case changes.Configured() if changes.Seeded in kinds:
            return "importing a rules file"
        case changes.Configured(changes=changed):
            return f"changing {', '.join(changed)}"
        case changes.Seeded(terms=terms):
            return f"adding the seed “{terms[0][2]}”" if len(terms) == 1 else f"adding {len(terms):,} seeds"
        case changes.Related() if changes.Induced not in kinds:
            names = (event.change.name for event in events if isinstance(event.change, changes.Related))
            return f"adding examples of {', '.join(names)}"
        case changes.Decided(source="sentence"):
            marked = sum(isinstance(event.change, changes.Completed) for event in events)
            return f"learning from {_counted(marked, 'annotated document')}"
        case changes.SentencesAnswered(answers=[answer]):
            beginning = shorten(answer.text, _QUOTED_CHARACTERS, placeholder=" …")
            return f"{_ON_A_SENTENCE[answer.verdict]} the sentence “{beginning}”"
        case changes.Decided() | changes.SentencesAnswered() if changes.SentencesAnswered in kinds:
            return describe_all(events)
        case changes.Decided(rulings=[ruling]):
            return _ruling(ruling)
        case changes.Decided(rulings=[first, *rest]) if rest[0].verdict == "withdraw":
            return f"retracting “{first.item.text}”"
        case changes.Decided(rulings=rulings):
            return _counted(len(rulings), "decision") if rulings else "an answer that was replaced"
        case changes.StepTaken(round=number, step_kind=kind, is_unattended=False) if changes.Decided not in kinds:
            return f"going on to the {kind.replace('-', ' ')}s of round {number}"
        case changes.StepTaken():
            return f"an unattended run ({describe_all(events) or 'it learned nothing'})"
        case changes.Induced():
            return f"an induction ({describe_all(events)})"
        case changes.Completed(use=use):
            documents = _counted(sum(isinstance(event.change, changes.Completed) for event in events), "document")
            return {
                "held-out": f"holding out {documents}",
                "learn": f"marking {documents} complete",
                None: f"reopening {documents}",
            }[use]
    return _plain_change(events[0].change)


def _plain_change(change: changes.Change) -> str:
    match change:
        case changes.Renamed(label=label, name=name):
            return f"renaming {label} to {name}" if name else f"deleting the label {label}"
        case changes.RelationRenamed(old_name=old, name=name):
            return f"renaming {old} to {name}" if name else f"deleting the relation {old}"
        case changes.Excluded(names=[one, other], holds=holds):
            return f"making {one} and {other} exclude each other" if holds else f"allowing both {one} and {other}"
        case changes.WordListGiven(name=name):
            return f"adding the word list @{name}"
        case changes.PlaceMarked(label=label):
            return f"labelling one place as {label}" if label else "rejecting one place"
        case changes.Added(count=count):
            return f"adding {_counted(count, 'document')}"
        case changes.Removed(documents=positions):
            return f"removing {_counted(len(positions), 'document')}"
        case changes.BackgroundGiven():
            return "adding background text"
        case changes.Returned():
            return "returning to an earlier round"
    return "generalising"


def _ruling(ruling: Ruling) -> str:
    item = ruling.correction or ruling.item
    if ruling.verdict == "wrong-boundary":
        return f"dropping “{item.text}”"
    return f"{_DOING[ruling.verdict]} “{item.text}” as {item.label or 'no label'}"
