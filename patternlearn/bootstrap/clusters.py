"""Words grouped by the contexts that they share in this corpus, in place of the paper's Brown clusters."""

import warnings

import numpy as np
from scipy.sparse import csr_array

from patternlearn.arrays import Floats, Ints
from patternlearn.corpus.columns import Corpus

MAX_CLUSTERS = 1000
_WORDS_A_CLUSTER = 25
_DIMENSIONS = 64
_OFFSETS = (-2, -1, 1, 2)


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
    from sklearn.linear_model import LogisticRegression

    size = len(positives)
    if not positives.sum() or not others.sum():
        return np.full(size, np.nan)
    one_hot = csr_array(
        (np.ones(2 * size), np.tile(np.arange(size, dtype=np.int32), 2), np.arange(2 * size + 1, dtype=np.int32))
    )
    weights = np.concatenate([positives, others * positives.sum() / others.sum()])
    model = LogisticRegression(solver="liblinear", random_state=0).fit(one_hot, np.repeat([1, 0], size), weights)
    return np.asarray(model.coef_[0])
