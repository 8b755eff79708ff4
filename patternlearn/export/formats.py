"""What can be exported."""

from typing import NamedTuple


class Format(NamedTuple):
    title: str
    file_name: str
    """Without a suffix, it is a folder."""
    summary: str
    holds_spans: bool = False
    holds_links: bool = False


FORMATS = {
    "spacy": Format(
        "spaCy pipeline",
        "pipeline",
        "The tokenizer, rules and weights, but no documents. spacy.load opens it where patternlearn is installed.",
    ),
    "rules": Format(
        "Rules",
        "rules.txt",
        "Terms and patterns as text that you can read, diff, edit and import again. It has no learned weights.",
    ),
    "entity-ruler": Format(
        "EntityRuler patterns",
        "patterns.jsonl",
        "The lexicon alone, for plain spaCy and Prodigy. It leaves out patterns, learned weights, rejections, "
        "inflections and terms inside hyphenated words. Set phrase_matcher_attr to LOWER, or letter case must match.",
    ),
    "lexicon-csv": Format("Lexicon as CSV", "lexicon.csv", "Each term with its count, its spellings and its origin."),
    "lexicon-xlsx": Format(
        "Lexicon as XLSX", "lexicon.xlsx", "Each term with its count, its spellings and its origin."
    ),
    "csv": Format("Spans as CSV", "spans.csv", "A row for each span, with its document, sentence and rule.", True),
    "links-csv": Format(
        "Links as CSV",
        "links.csv",
        "A row for each record, such as a drug with its dose and an effect. Links that share a span are joined. "
        "It has rows only where your own relations or roles are found.",
        holds_spans=True,
        holds_links=True,
    ),
    "jsonl": Format(
        "Spans as JSONL",
        "spans.jsonl",
        "A line for each document, with its spans, its links and its columns.",
        holds_spans=True,
        holds_links=True,
    ),
    "conll": Format(
        "Spans as CoNLL", "spans.conll", "A word and its IOB2 tag a line. Ids and white space are not kept.", True
    ),
    "brat": Format(
        "Spans for brat",
        "brat",
        "A .txt and an .ann file for each document, with its spans and links.",
        holds_spans=True,
        holds_links=True,
    ),
    "docbin": Format("Spans as DocBin", "spans.spacy", "For spacy train, on patternlearn's tokens.", True),
    "project": Format(
        "The whole project",
        "project.patternlearn",
        "One file with your documents, removed ones too, every decision, and who made it.",
    ),
}
