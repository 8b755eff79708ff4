"""The roles that every project has from the start. Their patterns stand in a file for each language."""

from functools import cache
from importlib.resources import files

NEGATED = "negated"
BUILT_IN_ROLES = (NEGATED, "past", "hypothetical", "other person")


@cache
def role_patterns(language: str) -> dict[str, list[str]]:
    """By role. A file has a heading such as `## past` for each, a pattern a line, and comments that begin with `# `."""
    patterns: dict[str, list[str]] = {role: [] for role in BUILT_IN_ROLES}
    known = {file.name: file for file in files("patternlearn.language").joinpath("role_patterns").iterdir()}
    text = known[f"{language}.txt"].read_text("utf-8") if f"{language}.txt" in known else ""
    for section in text.split("## ")[1:]:
        role, *lines = section.splitlines()
        patterns[role] += [line for line in lines if line and not line.startswith("# ")]
    return patterns
