"""The lesson on bootstrapping (Gupta & Manning)."""

from itertools import chain

import streamlit as st

from patternlearn import InputError, Settings
from patternlearn.api.learning import MEASURES, Snapshot, run, unattended_round
from patternlearn.api.patterns import NO_LABEL, decided, seed_rules, term_item, term_key
from patternlearn.api.studies import Rankings
from patternlearn.ui.common.evidence import show_extractions, show_formula
from patternlearn.ui.common.markup import line, notice
from patternlearn.ui.lessons.frame import LessonStep, show_marked, show_rows
from patternlearn.ui.start.seed_step import typed_terms

TEXT = """She prescribed aspirin.
She prescribed codeine.
She prescribed asprin.
She prescribed ibuprofen.
I bought aspirin.
I bought codeine.
I bought milk.
I bought bread.
I bought time.
He swallowed aspirin.
He swallowed codeine.
He swallowed morphine.
He swallowed coffee.
They poured morphine.
They poured coffee.
They poured tea.
They poured beer.
We brewed tea.
We brewed beer.
We brewed cider."""
SEEDS, NEGATIVES = "aspirin, codeine", "time"
LABEL = "Drug"
SETTINGS = Settings.preset("paper").changed(
    common_words=0,
    max_context=2,
    fuzzy=False,
    patterns_per_round=1,
    terms_per_round=2,
    term_threshold=0,
    pattern_features="EDP EDN SemOdd GN",
    term_features="EDP EDN PTF DN",
)
_COMPARED = ("GuptaManning", "RlogF-PUN", "PNOdd")
_ROWS = 7


def toy(text: str, seeds: str, negatives: str) -> Snapshot:
    sentences = [sentence for sentence in text.splitlines() if term_key(sentence, "en")]
    if not sentences or not typed_terms(seeds):
        raise InputError("Type a few sentences, one a line, and at least two seeds that occur in them.")
    given = [(LABEL, term) for term in typed_terms(seeds)] + [(NO_LABEL, term) for term in typed_terms(negatives)]
    return Snapshot.of(sentences, seed_rules(given, "en"), SETTINGS)


def _rankings(toy: Snapshot) -> Rankings:
    rankings = Rankings.of_labels(toy, _COMPARED)[LABEL]
    if rankings.ranks.empty:
        raise InputError("No two words of context hold two seeds and also a new word. Add a sentence or a seed.")
    return rankings


def inputs() -> Snapshot:
    text = st.text_area(
        "Sentences, one a line", TEXT, height=330, max_chars=3000, key="lesson_text", persist_state="session"
    )
    seeds = st.text_input("Seeds of Drug", SEEDS, max_chars=200, key="lesson_seeds", persist_state="session")
    negatives = st.text_input(
        "Known not to be drugs", NEGATIVES, max_chars=200, key="lesson_others", persist_state="session"
    )
    return toy(text, seeds, negatives)


def _label(toy: Snapshot) -> None:
    labelling = toy.whole.labelling
    positive, negative = labelling.by_label[LABEL], labelling.spans[labelling.label > 0]
    line(
        f"{len(positive)} positive and {len(negative)} negative spans, among {len(toy.whole.corpus)} tokens.",
        "strong",
    )
    show_marked(toy.whole.corpus, [(positive, "positive"), (negative, "negative")])


def _patterns(toy: Snapshot) -> None:
    rankings = _rankings(toy)
    rows = [(p, ", ".join(text for text, _ in rankings.evidence(p, "PNOdd")["positive"])) for p in rankings.ranks.index]
    line(f"{rankings.candidates} patterns hold two seeds and something new.", "strong")
    show_rows(["Pattern", "Made from"], rows[:_ROWS])


def _sets(toy: Snapshot) -> None:
    rankings = _rankings(toy)
    pattern = st.selectbox("Pattern", list(rankings.ranks.sort_values("RlogF-PUN", ascending=False).index))
    evidence = rankings.evidence(pattern, "RlogF-PUN")
    show_extractions(evidence)
    show_formula(MEASURES["RlogF-PUN"], evidence["counts"], rankings.scores["RlogF-PUN"][pattern], with_symbols=False)


def _unlabelled(toy: Snapshot) -> None:
    rankings = _rankings(toy)
    rows = []
    for pattern in rankings.ranks.sort_values("GuptaManning").index[:_ROWS]:
        terms = rankings.evidence(pattern, "GuptaManning")["unlabelled"]
        unlabelled = ", ".join(f"{term.text} {term.score:.2f}" for term in terms)
        rows.append((pattern, unlabelled, *(float(rankings.scores[name][pattern]) for name in _COMPARED)))
    show_rows(["Pattern", "U, with score(e)", *_COMPARED], rows)


def _terms(toy: Snapshot) -> None:
    size = st.slider("Patterns accepted", 1, 3, 1)
    widened = toy.with_settings(patterns_per_round=size, terms_per_round=_ROWS, pattern_threshold=0.05)
    patterns, terms = unattended_round(widened, {})
    line(" · ".join(item.text for item in patterns.items), "strong")
    show_rows(
        ["Term", *SETTINGS.term_features, "Score"], [(t.text, *t.evidence["features"], t.score) for t in terms.items]
    )
    notice("info", *(patterns.notes or terms.notes).values())


def drift(toy: Snapshot, rejected: list[str]) -> list[tuple[int, str, list[str]]]:
    """Each round's number, pattern and terms."""
    rules = decided(toy.rules, [term_item(LABEL, term, "en") for term in rejected], "reject")
    return [
        (
            gains[0].round,
            " ".join(g.text for g in gains if g.kind == "pattern"),
            [g.text for g in gains if g.kind == "term"],
        )
        for gains in run(toy.with_rules(rules).with_settings(lowest_threshold=0.7), 6)
    ]


def _drift(toy: Snapshot) -> None:
    learned = list(chain.from_iterable(terms for *_, terms in drift(toy, [])))
    rejected = st.multiselect("Reject", learned, placeholder="Reject a term", label_visibility="collapsed")
    show_rows(
        ["Round", "Pattern", "Terms"], [(n, pattern, ", ".join(terms)) for n, pattern, terms in drift(toy, rejected)]
    )


STEPS = [
    LessonStep(
        "Label",
        "Every use of a seed is a positive. Terms known to be something else are negatives. Most words are neither.",
        r"w \in \text{seeds}: + \qquad w \in \text{other terms}: - \qquad \text{any other word}: \;?",
        "Add *ibuprofen* to the seeds, and count again.",
        _label,
    ),
    LessonStep(
        "Make patterns",
        "Around each positive, take the lemmas before it, after it or both, and leave a slot for a word of its kind.",
        r"w_{-2}\; w_{-1}\; [X] \qquad [X]\; w_{1}\; w_{2} \qquad w_{-2}\; w_{-1}\; [X]\; w_{1}\; w_{2}",
        "Add the sentence *She prescribes morphine.* Patterns use lemmas, so the same one finds it.",
        _patterns,
    ),
    LessonStep(
        "P, N and U",
        "Apply a pattern to all the text. What it extracts is positive (P), negative (N) or unlabelled (U).",
        rf"\mathrm{{RlogF}} = {MEASURES['RlogF-PUN'].formula()}",
        "Add *milk* to the terms that are not drugs. It moves from U to N, and RlogF does not notice.",
        _sets,
    ),
    LessonStep(
        "The unlabelled matter",
        "RlogF counts all of U as wrong, and PNOdd ignores U. Gupta & Manning estimate each unlabelled term instead.",
        MEASURES["GuptaManning"].formula(),
        "Change *asprin*, which is spelled almost like a seed, to *rest*. Only one column moves.",
        _unlabelled,
    ),
    LessonStep(
        "Learn terms",
        "The best patterns' new words are scored: spelled like a positive (EDP), unlike a negative (EDN), "
        "found by good patterns (PTF), rare elsewhere (DN).",
        r"\mathrm{score}(e) = \tfrac{1}{4}(\mathrm{EDP} + \mathrm{EDN} + \mathrm{PTF} + \mathrm{DN})",
        "Accept more patterns, and see what comes in with the worse ones.",
        _terms,
    ),
    LessonStep(
        "Drift",
        "Learned terms become positives, so one wrong term makes wrong patterns look good, and they bring more.",
        r"P_{t+1} = P_t \cup \{\text{best terms of round } t\}",
        "Reject *coffee*. What else is never learned?",
        _drift,
    ),
]
