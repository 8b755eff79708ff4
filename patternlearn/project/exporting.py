"""The part of the API that hands results back."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path

from patternlearn.corpus.documents import Document, as_documents
from patternlearn.errors import InputError
from patternlearn.export import spans
from patternlearn.export.formats import FORMATS
from patternlearn.export.rules_file import write_rules
from patternlearn.export.tables import json_line, save_csv, save_xlsx, to_csv, unclashed
from patternlearn.outputs import new_path
from patternlearn.patterns.rules import NO_LABEL, Rules, Term
from patternlearn.progress import Progress, counted, silent
from patternlearn.project.extracting import find_in_corpus, find_in_new_text, ruleset, term_uses
from patternlearn.project.provenance import Provenance
from patternlearn.project.store import FILE_NAME
from patternlearn.project.workspace import Workspace

_TERM_COLUMNS = ("label", "term", "round", "score", "source")
_SUPPORTS_NAMED = 3


class Exporting:
    _space: Workspace

    def terms_csv(self) -> str:
        with self._space.lock:
            rules = self._space.state().rules
            terms = [term for term in rules.terms.values() if term.label != NO_LABEL]
            return to_csv(*_term_table(rules, terms, {}))

    def patterns_csv(self) -> str:
        with self._space.lock:
            patterns = list(self._space.state().rules.patterns.values())
        rows = ((rule.label, str(rule.pattern), rule.round, round(rule.score, 4), rule.source) for rule in patterns)
        return to_csv(["label", "pattern", "round", "score", "source"], rows)

    def export(
        self,
        out: str | PathLike[str],
        to: str,
        documents: Iterable[Document | str] | None = None,
        *,
        rules_only: bool = False,
        force: bool = False,
        progress: Progress = silent,
    ) -> str:
        """Write a file or a folder, whole or not at all, and return a note on it.

        Spans are those of `documents`, or else of the project's corpus.
        """
        space, path = self._space, Path(out)
        if to not in FORMATS:
            raise InputError(f"There is no format {to!r}. Choose from: {', '.join(FORMATS)}.")
        if documents is not None and not FORMATS[to].holds_spans:
            raise InputError(f"The format {to} holds no documents. Leave them out, or choose one that holds spans.")
        if path.resolve() in (space.folder.resolve() / FILE_NAME, space.folder.resolve()):
            raise InputError(f"{path} is the project itself. Choose another name.")
        with new_path(path, force) as draft:
            if FORMATS[to].holds_spans:
                self._export_spans(draft, to, documents, rules_only, progress)
            else:
                self._export_rules(draft, to, rules_only, progress)
        return FORMATS[to].summary

    def _export_spans(
        self, path: Path, to: str, documents: Iterable[Document | str] | None, rules_only: bool, progress: Progress
    ) -> None:
        space, rules = self._space, ruleset(self._space, rules_only)
        if documents is None:
            space.corpus(progress)
            given, found = space.documents(), find_in_corpus(space, None, rules_only)
        else:
            found = find_in_new_text(space, rules, given := list(as_documents(documents)))
        results = counted(found, "Extracting", len(given), progress)
        match to:
            case "jsonl":
                spans.write_jsonl(path, results)
            case "csv":
                of_documents = list(dict.fromkeys(name for d in given for name in d.columns if name != "layers"))
                spans.write_table(path, results, _column_names(rules.rules), of_documents)
            case "conll":
                spans.write_conll(path, results, space.language)
            case "brat":
                spans.write_brat(path, results, rules.rules.labels)
            case "docbin":
                spans.write_docbin(path, results, space.language)

    def _export_rules(self, path: Path, to: str, rules_only: bool, progress: Progress) -> None:
        space, applied = self._space, ruleset(self._space, rules_only)
        match to:
            case "spacy":
                from patternlearn.export.component import write_pipeline

                write_pipeline(path, applied, space.language)
            case "rules":
                path.write_text(write_rules(applied), "utf-8", newline="")
            case "entity-ruler":
                path.write_text("".join(_phrase_patterns(applied.rules)), "ascii", newline="")
            case "lexicon-csv" | "lexicon-xlsx":
                space.corpus(progress)
                (save_csv if to == "lexicon-csv" else save_xlsx)(path, *self._lexicon(applied.rules))
            case "project":
                path.write_bytes(space.serialized())

    def _lexicon(self, rules: Rules) -> tuple[list[str], list[Sequence[object]]]:
        terms, spellings = list(rules.terms.values()), defaultdict(list)
        for term in terms:
            spellings[term.group].append(term.text)
        with self._space.transaction():
            uses, provenance = term_uses(self._space), Provenance(self._space)
            supports = [provenance.supports(term)[:_SUPPORTS_NAMED] for term in terms]
        more: dict[str, Sequence[object]] = {
            "spans": [uses[term.key] for term in terms],
            "spellings": [" | ".join(spellings.get(term.key, [])) for term in terms],
            "spelling_of": [rules.terms[term.group].text if term.group in rules.terms else "" for term in terms],
            "learned_from": [" | ".join(known.item.text for known in part) for part in supports],
        }
        return _term_table(rules, terms, more)


def _column_names(rules: Rules) -> list[str]:
    return list(dict.fromkeys(name for term in rules.terms.values() for name in rules.columns_of(term)))


def _term_table(
    rules: Rules, terms: Sequence[Term], more: dict[str, Sequence[object]]
) -> tuple[list[str], list[Sequence[object]]]:
    names = unclashed(_column_names(rules), [*_TERM_COLUMNS, *more], "seed_")
    rows: list[Sequence[object]] = [
        (t.label, t.text, t.round, round(t.score, 4), t.source, *rest, *(rules.columns_of(t).get(n, "") for n in names))
        for t, *rest in zip(terms, *more.values(), strict=True)
    ]
    return [*_TERM_COLUMNS, *more, *names.values()], rows


def _phrase_patterns(rules: Rules) -> Iterator[str]:
    for term in rules.terms.values():
        if term.label != NO_LABEL:
            main = rules.columns_of(term).get("id") or rules.terms.get(term.group, term).text
            yield json_line({"label": term.label, "pattern": term.text, "id": main})
