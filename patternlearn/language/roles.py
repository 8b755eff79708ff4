"""The roles that every project has from the start. Their patterns stand in a file for each language."""

from functools import cache
from importlib.resources import files

NEGATED = "negated"
BUILT_IN_ROLES = (NEGATED, "past", "hypothetical", "other person")


@cache
def role_examples(language: str) -> dict[str, dict[str, str]]:
    """By role, each pattern with the examples in the comment above it.

    A file has a heading such as `## past` for each role, a pattern a line, and comments that begin with `# `.
    """
    examples: dict[str, dict[str, str]] = {role: {} for role in BUILT_IN_ROLES}
    known = {file.name: file for file in files("patternlearn.language").joinpath("role_patterns").iterdir()}
    text = known[f"{language}.txt"].read_text("utf-8") if f"{language}.txt" in known else ""
    for section in text.split("## ")[1:]:
        role, *lines = section.splitlines()
        comment = ""
        for line in lines:
            if line.startswith("# "):
                comment = line.removeprefix("# ")
            elif line:
                examples[role][line] = comment
    return examples


def role_patterns(language: str) -> dict[str, list[str]]:
    return {role: list(patterns) for role, patterns in role_examples(language).items()}
