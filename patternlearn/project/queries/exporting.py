"""Writing a project's results to a file or a folder."""

from collections.abc import Iterable
from pathlib import Path

from patternlearn.corpus.documents import Document, as_documents
from patternlearn.errors import InputError
from patternlearn.export import lexicon, spans
from patternlearn.export.brat import write_brat
from patternlearn.export.formats import FORMATS
from patternlearn.export.link_table import link_table
from patternlearn.export.rules_file import write_rules
from patternlearn.export.tables import save_csv, save_xlsx
from patternlearn.extraction.extractor import Extractor
from patternlearn.extraction.found import Extracted
from patternlearn.extraction.spans import extract, extract_links, link_extractor
from patternlearn.outputs import new_path
from patternlearn.progress import Progress, counted
from patternlearn.project.queries.provenance import Provenance
from patternlearn.project.storage.store import FILE_NAME
from patternlearn.project.workspace import Workspace
from patternlearn.snapshot import Snapshot
from patternlearn.studies.differences import note_on_differences

_SUPPORTS_NAMED = 3


def export(
    space: Workspace,
    path: Path,
    to: str,
    documents: Iterable[Document | str] | None,
    *,
    rules_only: bool,
    given_spans: bool,
    force: bool,
    progress: Progress,
) -> str:
    if to not in FORMATS:
        raise InputError(f"There is no format {to!r}. Choose from: {', '.join(FORMATS)}.")
    if documents is not None and not FORMATS[to].holds_spans:
        raise InputError(f"The format {to} holds no documents. Leave them out, or choose one that holds spans.")
    if given_spans and not FORMATS[to].holds_links:
        raise InputError(f"The format {to} holds no links, so it has no use for given spans. Leave that option out.")
    if path.resolve() in (space.folder.resolve() / FILE_NAME, space.folder.resolve()):
        raise InputError(f"{path} is the project itself. Choose another name.")
    with new_path(path, force) as draft:
        if FORMATS[to].holds_spans:
            _export_spans(
                space.snapshot(), draft, to, documents, progress, rules_only=rules_only, given_spans=given_spans
            )
        elif to == "project":
            with space.reading() as (_, store):
                store.copy_to(draft)
        elif to in ("lexicon-csv", "lexicon-xlsx"):
            (save_csv if to == "lexicon-csv" else save_xlsx)(draft, *_lexicon(space, rules_only, progress))
        else:
            snapshot = space.snapshot()
            has_weights = to == "spacy" and not rules_only
            _export_rules(link_extractor(snapshot, rules_only=not has_weights), draft, to, space.language)
            if to == "rules" or (to == "spacy" and rules_only):
                return f"{FORMATS[to].summary} {note_on_differences(snapshot, progress)}"
    return FORMATS[to].summary


def _export_spans(
    snapshot: Snapshot,
    path: Path,
    to: str,
    documents: Iterable[Document | str] | None,
    progress: Progress,
    *,
    rules_only: bool,
    given_spans: bool,
) -> None:
    if documents is None:
        snapshot.text.corpus(progress)
    given = list(snapshot.text.documents.values() if documents is None else as_documents(documents))
    new_text = None if documents is None else given
    if FORMATS[to].holds_links:
        with_links = extract_links(snapshot, new_text, rules_only=rules_only, given_spans=given_spans)
        _write_with_links(snapshot, path, to, counted(with_links, "Extracting", len(given), progress))
        return
    found = extract(snapshot, new_text, rules_only=rules_only)
    results, language = counted(found, "Extracting", len(given), progress), snapshot.text.language
    match to:
        case "csv":
            of_documents = list(dict.fromkeys(name for d in given for name in d.columns if name != "layers"))
            spans.write_table(path, results, lexicon.seed_columns(snapshot.rules), of_documents)
        case "conll":
            spans.write_conll(path, results, language)
        case "docbin":
            spans.write_docbin(path, results, language)


def _write_with_links(snapshot: Snapshot, path: Path, to: str, results: Iterable[Extracted]) -> None:
    relations = list(snapshot.rules.relations.values())
    match to:
        case "jsonl":
            spans.write_jsonl(path, results)
        case "brat":
            write_brat(path, results, snapshot.rules.labels, relations)
        case "links-csv":
            save_csv(path, *link_table(results, [role.name for role in relations if role.is_built_in]))


def _export_rules(extractor: Extractor, path: Path, to: str, language: str) -> None:
    match to:
        case "spacy":
            from patternlearn.export.component import write_pipeline

            write_pipeline(path, extractor, language)
        case "rules":
            path.write_text(write_rules(extractor), "utf-8", newline="")
        case "entity-ruler":
            path.write_text("".join(lexicon.entity_ruler_lines(extractor.rules)), "ascii", newline="")


def _lexicon(space: Workspace, rules_only: bool, progress: Progress) -> lexicon.Table:
    from patternlearn.studies.findings import findings, spans_by_term

    with space.reading() as (state, store):
        provenance = Provenance(state, store, space.language)
        learned_from = {
            key: [known.item.text for known in provenance.supports(term)[:_SUPPORTS_NAMED]]
            for key, term in state.rules.terms.items()
        }
    snapshot = space.snapshot(state)
    counts = spans_by_term(snapshot, findings(snapshot, progress, rules_only=rules_only))
    return lexicon.lexicon_table(state.rules, counts, learned_from)
