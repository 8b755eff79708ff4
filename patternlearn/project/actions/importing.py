"""Taking in what someone exported: a project's file, or a rules file."""

import uuid
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from patternlearn.corpus.annotation import check_language, language_of
from patternlearn.errors import InputError
from patternlearn.export.rules_file import read_rules
from patternlearn.patterns.items import Item
from patternlearn.patterns.rules import Origin, Rules
from patternlearn.patterns.seeds import check_label_limits
from patternlearn.project.actions.deciding import vocabulary
from patternlearn.project.actions.relating import imported_relations
from patternlearn.project.actions.seeding import word_list
from patternlearn.project.log.changes import Configured, Decided, Generalised, Seeded
from patternlearn.project.log.rulings import Ruling
from patternlearn.project.storage.creation import drafted
from patternlearn.project.storage.store import FILE_NAME, transaction
from patternlearn.project.workspace import Workspace
from patternlearn.readers.files import File, Source, open_file, parsing
from patternlearn.settings.extraction import ExtractionSettings


def is_project_file(file: File) -> bool:
    return file.content.startswith(b"SQLite format 3\0")


def import_project(source: Source, folder: Path) -> None:
    """The folder appears only if all of the project can be read."""
    if not is_project_file(file := open_file(source)):
        raise InputError(
            f"{file.name} is not a project's file. Make one by exporting the whole project.",
            for_commands="That is `patternlearn export --to project`.",
        )
    with drafted(folder) as draft:
        (draft / FILE_NAME).write_bytes(file.content)
        try:
            with parsing(file, "a project"):
                snapshot = Workspace(draft).snapshot()
                check_language(snapshot.text.pipeline)
                snapshot.text.source.documents()
                snapshot.load_learned()
                with transaction(draft, write=True) as store:
                    store.check()
                    store.set_fact("id", uuid.uuid4().hex)
        except InputError as error:
            raise InputError(str(error).replace(str(draft / FILE_NAME), file.name)) from None


def import_rules(space: Workspace, source: Source) -> None:
    """As one action. The file's verdicts overrule the project's, but its guesses do not."""
    given = read_rules(open_file(source))
    if language_of(given.pipeline) != space.language:
        raise InputError(f"These rules are for the pipeline {given.pipeline}, and the project has {space.pipeline}.")
    rules = given.rules
    settings = {name: getattr(given.settings, name) for name in ExtractionSettings.model_fields}
    seeds = [(term.label, term.key, term.text) for term in rules.seeds().all_terms]
    with space.writing() as writer:
        check_label_limits({*writer.state.rules.labels, *rules.labels})
        writer.record(
            Configured(settings | {"fuzzy": given.fuzzy, "common_words": given.common_words}),
            *(word_list(name, keys) for name, keys in rules.word_lists.items()),
            *_overruled_labels(writer.state.rules, rules),
            Seeded(seeds, rules.labels, [(row, [key]) for key, row in rules.columns.items()]),
            *(Decided.of(origin, rulings) for origin, rulings in _rulings(rules).items()),
            *_in_their_old_reading(rules),
            *imported_relations(writer.state, rules),
        )
        if given.learned.priors or given.learned.spreads:
            learned = replace(given.learned, labels=given.learned.labels or list(rules.labels))
            writer.record(Generalised(writer.store.put_arrays(learned.to_arrays())))
        names = vocabulary(writer, space.pipeline)
        for known in rules.patterns.values():
            # Earlier releases let an unknown tag pass, and such a file must still open.
            (names._replace(tags=None) if known.has_old_reading else names).parse(str(known.pattern))
        for relation in rules.relations.values():
            for pattern in relation.own_patterns:
                names.parse_link_pattern(str(pattern))


def _overruled_labels(own: Rules, given: Rules) -> list[Decided]:
    """A term that the file has takes the file's labels, and does not add them to those that it had."""
    rulings = [
        Ruling(term.item, "reject")
        for term in own.labelled_terms
        if not term.is_guess and (theirs := given.terms.get(term.key)) and not theirs.is_guess
        if not term.group and not given.known(term.item)
    ]
    return [Decided.of("person", rulings)] if rulings else []


def _rulings(rules: Rules) -> dict[Origin, list[Ruling]]:
    """What would give these rules, apart from their seeds."""
    refused_with = defaultdict(list)
    for (label, key), main in rules.rejected_terms.items():
        refused_with[label, main].append((key, key))
    made: dict[Origin, list[Ruling]] = {"person": [], "sentence": [], "auto": []}
    for (label, key), main in sorted(rules.rejected_terms.items()):
        if (label, main) not in rules.rejected_terms:
            made["person"].append(
                Ruling(Item("term", label, key, key, 0, {"spellings": refused_with[label, key]}), "reject")
            )
    made["person"] += [Ruling(Item("term", "", key, key, 0), "wrong-boundary") for key in sorted(rules.dropped_terms)]
    for label, text in sorted((label, str(pattern)) for label, pattern in rules.rejected_patterns):
        made["person"].append(Ruling(Item("pattern", label, text, text, 0), "reject"))
    for term in rules.terms.values():
        main_term = rules.terms.get(term.group)
        comes_with_main = main_term and main_term.source != "seed" and not main_term.group
        if term.source != "seed" and not comes_with_main:
            spellings = [(other.key, other.text) for other in rules.spellings.get(term.key, [])]
            made[term.source].append(Ruling(replace(term.item, evidence={"spellings": spellings}), "accept"))
    for term in rules.further_terms.values():
        if term.source != "seed":
            made["person"].append(Ruling(term.item, "accept"))
    for key in sorted(rules.sometimes_terms):
        made["person"].append(Ruling(replace(rules.terms[key].item, evidence={"sometimes": True}), "accept"))
    for accepted in rules.patterns.values():
        if not accepted.has_old_reading:
            made["auto" if accepted.is_guess else "person"].append(Ruling(accepted.item, "accept"))
    return {origin: rulings for origin, rulings in made.items() if rulings}


def _in_their_old_reading(rules: Rules) -> list[Decided]:
    made: defaultdict[Origin, list[Ruling]] = defaultdict(list)
    for accepted in rules.patterns.values():
        if accepted.has_old_reading:
            made["auto" if accepted.is_guess else "person"].append(Ruling(accepted.item, "accept"))
    return [replace(Decided.of(origin, rulings), is_of_version_2=True) for origin, rulings in made.items()]
