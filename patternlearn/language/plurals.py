"""Regular plurals, so that a term given in the plural also stands for its singular."""

_ENDINGS = {"en": {"ies": "y", "ves": "f", "es": "", "s": ""}}
_SHORTEST_SINGULAR = 3

SINGULAR_NOUN_TAG = "NN"


def singulars(key: str, language: str) -> list[str]:
    """What a term may be the plural of. Only some of these are words: `berries` gives `berry`, `berri` and `berrie`."""
    endings = _ENDINGS.get(language, {})
    found = [key.removesuffix(plural) + singular for plural, singular in endings.items() if key.endswith(plural)]
    return [word for word in found if len(word) >= _SHORTEST_SINGULAR and not key.endswith("ss")]


def inflections(key: str, language: str) -> list[str]:
    """A term's possible singulars and plurals."""
    endings = _ENDINGS.get(language, {})
    plurals = [key.removesuffix(singular) + plural for plural, singular in endings.items() if key.endswith(singular)]
    return singulars(key, language) + plurals
