"""Telling `have` and `do` as main verbs from the auxiliaries. spaCy leaves that to its parser, which we do not run."""

from dataclasses import replace

import numpy as np

from patternlearn.arrays import Bools, Ints
from patternlearn.corpus.columns import Corpus

_VERB_TAGS_AFTER = {"have": ("VBN", "VBD"), "do": ("VB", "VBP")}
"""What follows each as an auxiliary. The tagger often takes one tag of a pair for the other."""
_REACH = 4


def with_main_verbs(corpus: Corpus) -> Corpus:
    """`I have a rash` gets a verb, and `I have never had one` keeps its auxiliary."""
    is_unsure = corpus.where(lambda form: form.pos == "aux" and form.lemma in _VERB_TAGS_AFTER)
    places = np.flatnonzero(is_unsure)
    main = places[~_is_auxiliary(corpus, places)]
    old, rows = np.unique(corpus.form[main], return_inverse=True)
    verbs = [corpus.forms[number]._replace(pos="verb") for number in old.tolist()]
    form = corpus.form.copy()
    form[main] = len(corpus.forms) + rows
    return replace(corpus, forms=[*corpus.forms, *verbs], form=form)


def _is_auxiliary(corpus: Corpus, places: Ints) -> Bools:
    """Whether `not` follows, or a verb does after any adverbs and pronouns; or `do` opens a question."""
    is_have = corpus.where(lambda form: form.lemma == "have")[places]
    after_have = corpus.where(lambda form: form.tag in _VERB_TAGS_AFTER["have"])
    after_do = corpus.where(lambda form: form.tag in _VERB_TAGS_AFTER["do"])
    is_not = corpus.where(lambda form: form.word in ("not", "n't", "nt"))
    is_passed = corpus.where(lambda form: form.pos == "adv" or form.tag == "PRP" or form.word in ("anyone", "all"))
    found = ~is_have & corpus.opens_sentence[places]
    rows = np.arange(len(places))
    for distance in range(1, _REACH + 1):
        rows = rows[~corpus.breaks[places[rows] + distance]]
        ahead = places[rows] + distance
        found[rows] |= is_not[ahead] | np.where(is_have[rows], after_have[ahead], after_do[ahead])
        rows = rows[is_passed[ahead]]
    return found
