"""Which language some text is in, by the share of its words that are among a language's commonest."""

import re
from collections import Counter
from collections.abc import Sequence

_CANDIDATES = (
    *("ca", "cs", "da", "de", "el", "es", "fi", "fr", "hu", "id", "it", "nb", "nl", "pl", "pt", "ro", "ru", "sv", "tr"),
    "uk",
)
_COMMONEST, _TEXTS_READ, _CHARACTERS_A_TEXT, _FEWEST_WORDS = 100, 200, 2000, 100
_SHARE_OF_PROSE, _LEAD_OVER_ENGLISH = 0.2, 2
"""Lists and codes have few common words in any language, and stay English."""
_WORD = re.compile(r"[^\W\d_]{2,}")


def detect_language(texts: Sequence[str]) -> str:
    """English, unless the texts are evidently in another language."""
    from wordfreq import top_n_list

    sample = (text[:_CHARACTERS_A_TEXT] for text in texts[:: len(texts) // _TEXTS_READ + 1])
    counts = Counter(_WORD.findall(" ".join(sample).lower()))

    def share(language: str) -> float:
        return sum(counts[word] for word in top_n_list(language, _COMMONEST, wordlist="small")) / counts.total()

    if counts.total() < _FEWEST_WORDS or share("en") >= _SHARE_OF_PROSE:
        return "en"
    best = max(_CANDIDATES, key=share)
    return best if share(best) >= max(_SHARE_OF_PROSE, _LEAD_OVER_ENGLISH * share("en")) else "en"
