"""Taking in what someone exported: a project's file, or a rules file."""

import re
import uuid
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from patternlearn.corpus.annotation import check_language, language_of
from patternlearn.corpus.layers import BUILT_IN
from patternlearn.errors import InputError
from patternlearn.extraction.ruleset import Ruleset
from patternlearn.extraction.settings import ExtractionSettings
from patternlearn.patterns.items import Item
from patternlearn.patterns.rules import Rules
from patternlearn.project.creation import drafted
from patternlearn.project.decisions import entry
from patternlearn.project.log import new_action
from patternlearn.project.seeding import check_labels
from patternlearn.project.store import FILE_NAME, transaction
from patternlearn.project.workspace import Workspace
from patternlearn.readers.files import File, parsing


def is_project_file(file: File) -> bool:
    return file.content.startswith(b"SQLite format 3\0")


def import_project(file: File, folder: Path) -> None:
    """The folder appears only if all of the project can be read."""
    if not is_project_file(file):
        raise InputError(f"{file.name} is not a project's file. Make one with `patternlearn export --to project`.")
    with drafted(folder) as draft:
        (draft / FILE_NAME).write_bytes(file.content)
        try:
            with parsing(file, "a project"):
                space = Workspace(draft)
                check_language(space.pipeline)
                space.documents()
                space.learned()
                with transaction(draft, write=True) as store:
                    store.check()
                    store.set_fact("id", uuid.uuid4().hex)
        except InputError as error:
            raise InputError(str(error).replace(str(draft / FILE_NAME), file.name)) from None


def import_rules(space: Workspace, given: Ruleset) -> None:
    """As one action, so that one undo takes it back. The file's verdicts overrule the project's."""
    if language_of(given.pipeline) != space.language:
        raise InputError(f"These rules are for the pipeline {given.pipeline}, and the project has {space.pipeline}.")
    rules, action = given.rules, new_action()
    if odd := [name for name in rules.word_lists if not re.fullmatch(r"\w{1,40}", name) or name in BUILT_IN]:
        raise InputError(
            f"{odd[0]!r} cannot name a word list. Use letters, digits and _, and no built-in layer's name."
        )
    with space.transaction(write=True) as store:
        check_labels({*space.log.state.rules.labels, *rules.labels})

        def record(kind: str, data: dict[str, Any]) -> None:
            space.record(store, kind, data, action)

        changes = {name: getattr(given.settings, name) for name in ExtractionSettings.model_fields}
        record("settings", changes | {"fuzzy": given.fuzzy, "common_words": given.common_words})
        for name, keys in rules.word_lists.items():
            record("word_list", {"name": name, "keys": sorted(set(keys))})
        seeds = [term[:3] for term in rules.terms.values() if term.source == "seed"]
        record(
            "seeds",
            {"terms": seeds, "labels": rules.labels, "columns": [(row, [key]) for key, row in rules.columns.items()]},
        )
        for source, made in _decisions(rules).items():
            record("decisions", {"source": source, "decisions": made})
        if given.learned.priors or given.learned.spreads:
            learned = replace(given.learned, labels=given.learned.labels or rules.labels)
            record("generalisation", {"learned": store.put_arrays(learned.to_arrays())})
        named = {name for _, pattern in rules.patterns for name in pattern.layers}
        if unknown := named - {*BUILT_IN, *space.log.state.rules.word_lists, *space.given_layer_names()}:
            raise InputError(f"A pattern needs the layer @{min(unknown)}, which this project lacks. Add it first.")


def _decisions(rules: Rules) -> dict[str, list[dict[str, Any]]]:
    made: defaultdict[str, list[dict[str, Any]]] = defaultdict(list)
    made["person"] += [
        entry(Item("term", label, key, key, 0), "reject", None) for label, key in sorted(rules.rejected_terms)
    ]
    made["person"] += [
        entry(Item("term", "", key, key, 0), "wrong-boundary", None) for key in sorted(rules.dropped_terms)
    ]
    rejected = sorted((label, str(pattern)) for label, pattern in rules.rejected_patterns)
    made["person"] += [entry(Item("pattern", label, text, text, 0), "reject", None) for label, text in rejected]
    spellings = defaultdict(list)
    for term in rules.terms.values():
        spellings[term.group].append((term.key, term.text))
    for term in rules.terms.values():
        main = rules.terms.get(term.group)
        if term.source != "seed" and (not main or main.source == "seed" or main.group):
            item = replace(term.item, evidence={"spellings": spellings[term.key]})
            made[term.source].append(entry(item, "accept", None))
    for rule in rules.patterns.values():
        made["auto" if rule.source == "auto" else "person"].append(entry(rule.item, "accept", None))
    return {source: entries for source, entries in made.items() if entries}
