"""Words grouped by the contexts that they share in this corpus, in place of the paper's Brown clusters."""

import warnings

import numpy as np
from scipy.sparse import csr_array, eye_array

from patternlearn.arrays import Floats, Ints
from patternlearn.corpus.columns import Corpus
from patternlearn.models.softmax import Effort, WithIntercept, fit_softmax

MAX_CLUSTERS = 1000
_WORDS_A_CLUSTER = 25
_DIMENSIONS = 64
_OFFSETS = (-2, -1, 1, 2)
_PENALTY = 2.0
"""On each of two classes, this is the usual penalty of 1 on their difference."""
_STEPS = 50


def ppmi(counts: csr_array) -> csr_array:
    """Positive pointwise mutual information, with rare contexts damped (Levy, Goldberg & Dagan 2015)."""
    cells = counts.tocoo()
    context = np.asarray(counts.sum(axis=0)) ** 0.75
    expected = np.asarray(counts.sum(axis=1))[cells.row] * context[cells.col] / context.sum()
    return csr_array((np.log(cells.data / expected).clip(min=0), (cells.row, cells.col)), shape=counts.shape)


def word_clusters(corpus: Corpus) -> Ints:
    """Each word's cluster. Stop words and words that occur once have none: -1."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    word, lemma = corpus.column("word"), corpus.column("lemma")
    positions = np.flatnonzero(corpus.is_evidence & ~corpus.is_stop)
    frequency = np.bincount(word[positions], minlength=len(corpus.attribute("word").values))
    cluster = np.full(len(frequency), -1)
    words = np.flatnonzero(frequency > 1)
    if len(words) < 2:
        return cluster
    positions = positions[frequency[word[positions]] > 1]
    edge = len(corpus.attribute("lemma").values)
    columns = []
    for number, offset in enumerate(_OFFSETS):
        inside = corpus.sentence.take(positions + offset, mode="clip") == corpus.sentence[positions]
        inside &= (positions + offset >= 0) & (positions + offset < len(corpus))
        columns.append(np.where(inside, lemma.take(positions + offset, mode="clip"), edge) * len(_OFFSETS) + number)
    rows = np.tile(np.searchsorted(words, word[positions]), len(_OFFSETS))
    contexts = np.concatenate(columns)
    renumbered = np.cumsum(np.bincount(contexts) > 0) - 1
    counts = csr_array((np.ones(len(rows), np.float32), (rows, renumbered[contexts])))
    left, sizes, _ = randomized_svd(normalize(ppmi(counts)), min(_DIMENSIONS, *counts.shape), n_iter=3, random_state=0)
    # Small corpora get smaller clusters, or all their words would fall into one.
    size = min(_WORDS_A_CLUSTER, np.sqrt(len(words)))
    means = KMeans(int(np.clip(len(words) / size, 2, MAX_CLUSTERS)), n_init=1, max_iter=20, random_state=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        cluster[words] = means.fit_predict(normalize(left * np.sqrt(sizes)).astype(np.float32))
    return cluster


def cluster_weights(positives: Floats, others: Floats) -> Floats:
    """The weights of a logistic regression from cluster to label, given each cluster's counts of spans.

    The paper samples as many other words as there are positives; weighting them gives what sampling would on average.
    """
    if not positives.sum() or not others.sum():
        return np.full(len(positives), np.nan)
    targets = np.stack([others * positives.sum() / others.sum(), positives], axis=1)
    design = WithIntercept(eye_array(len(positives), dtype=np.float32, format="csr"))
    # The intercept, and then each cluster. A cluster's loss curves by a quarter of its weight at most.
    penalties = np.full(len(positives) + 1, _PENALTY)
    curvatures = penalties + np.append(targets.sum(), targets.sum(axis=1)) / 4
    weights = fit_softmax(design, targets, penalties, Effort(_STEPS), curvatures=curvatures)[1:]
    return np.asarray(weights[:, 1] - weights[:, 0], float)
