"""Reading files, and writing tables and spans."""

from patternlearn.corpus.documents import Reading
from patternlearn.export.spans import spans_line
from patternlearn.export.tables import json_line, table_csv, to_csv
from patternlearn.outputs import new_path, refuse_if_taken
from patternlearn.patterns.decisions import read_decisions
from patternlearn.patterns.link_seeds import read_link_seeds
from patternlearn.project.actions.importing import is_project_file
from patternlearn.readers.files import File, open_file
from patternlearn.readers.records import TextColumnError
from patternlearn.readers.seeds import Seeds
from patternlearn.readers.texts import Split, read_gold, read_in_parts
from patternlearn.readers.workbooks import sheet_titles

__all__ = [
    "File",
    "Reading",
    "Seeds",
    "Split",
    "TextColumnError",
    "is_project_file",
    "json_line",
    "new_path",
    "open_file",
    "read_decisions",
    "read_gold",
    "read_in_parts",
    "read_link_seeds",
    "refuse_if_taken",
    "sheet_titles",
    "spans_line",
    "table_csv",
    "to_csv",
]
