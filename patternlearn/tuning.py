"""Every constant that was chosen by its results, with its meaning.

They were chosen on the training and development text of the benchmark corpora. Those under "Boundaries" and "Views"
shape stored results: after changing one, raise `cache.STORED_VERSION`. Zipf levels run from 0 (unknown) to 7 (`the`).
"""

from typing import NamedTuple

# Boundaries: how likely two neighbouring tokens are to belong to one term


class Bond:
    """A later row overrules an earlier one. In the examples, | marks the place."""

    BESIDE_STOP_WORD = 0.03  # of | pain
    BETWEEN_WORDS = 0.08  # took | aspirin
    BETWEEN_CONTENT_WORDS = 0.4  # skin | rash
    AFTER_COMMON_ADJECTIVE = 0.15  # severe | rash
    FROM_NOUN_TO_ADJECTIVE = 0.1  # pain | worse
    AT_EDGE_OF_NAME = 0.09  # visited | Oslo
    INSIDE_NAME = 0.975  # New | York
    AFTER_JOB_TITLE = 0.1  # Engineer | Berg
    BEFORE_GIVEN_NAME = 0.15  # President | Anna Berg
    AFTER_CAPITAL_ADJECTIVE = 0.3  # Dutch | Shell
    INSIDE_HEADLINE = 0.5  # OSLO | WINS
    BESIDE_DATE = 0.1  # Oslo | Monday
    LINK_IN_NAME = 0.88  # Bank | of | Norway, times the share of `Bank` that goes on so
    HYPHEN = 0.7  # co-codamol
    HYPHEN_IN_NAME = 0.75  # Coca-Cola
    HYPHEN_IN_CODE = 0.93  # L-dopa, interleukin-2
    HYPHEN_BEFORE_MODIFIER = 0.15  # cocaine-induced
    HYPHEN_BETWEEN_FIGURES = 0.3  # 6-3
    AFTER_HYPHENATED_MODIFIER = 0.03  # cocaine-induced | seizures
    FULL_STOP_OF_INITIAL = 0.9  # J. Smith
    POSSESSIVE_OF_NAME = 0.4  # Crohn's disease
    WEAKEST, STRONGEST = 0.001, 0.99


PHRASE_BOND = 0.35
"""The layer @phrase cuts the text at every weaker bond."""
LINK_POWER = 0.3
"""The share by which a link in a name is multiplied counts to this power."""
ODD_ENDING = 0.15
"""What a span's boundary score is multiplied by if its last word is no content word."""
MUTUAL_COLLOCATION, ONE_SIDED_COLLOCATION = 4.0, 1.5
"""What a bond's log-odds gain if both words always stand together, and if the rarer one always does."""
RARE_WORD_ZIPF = 2.5
"""Below this a word may end a term whatever its tag. Above it, a misspelling may borrow its embedding."""
UNUSUAL_WORD_ZIPF = 3.5
"""Below this a word may well be a name."""
MODIFIER_ZIPF, COMMON_ADJECTIVE_ZIPF = 3.6, 4.1
"""Above these an adjective is no part of a term: after a hyphen, and before a noun."""
TITLE_ZIPF, TITLE_CAPITAL_SHARE = 4.0, 0.97
"""A word before a given name is a title if it is commoner than the first, and capitalised less than the second."""
EVERYDAY_WORD_ZIPF = 5.0
"""Above this a word is no given name, and does not continue an unusual word: metformin | today."""
CAPITAL_PRIOR, UNUSUAL_CAPITAL_PRIOR = 0.1, 0.6
"""How often a word, and an unusual word, is thought to have a capital in mid-sentence before any is counted."""

# Views: how candidate terms are described

LEAST_BOUNDARY = 0.01
"""A span with a lower boundary score is no candidate."""
MEANING_DIMENSIONS, NEIGHBOUR_DIMENSIONS = 160, 48
"""How many principal axes of the embeddings describe a term, and each of its neighbours."""
VIEW_LENGTH, NEIGHBOUR_LENGTH = 3, 2
"""The length of a term's row in a view, and of each side's half of Neighbours. Longer rows feel the penalty less."""
WORD_WEIGHT_IN_SPELLING = 1.5
"""What a term's words count for in Spelling, against 1 for each of its affixes."""
OFTEN_CAPITALISED = 0.2
"""An ordinary word that has a capital of its own in this share of its uses may be a name, as `Interior` is."""
COMMON_SHAPE_USES = 20
"""Form takes a rarer shape for no shape."""
MISSPELLING_ZIPF, MISSPELLING_LETTERS = 2.0, 6
"""A misspelling is rarer in general language than the first, and its word has the second's letters or more."""
ESTABLISHED_USES = 8
"""A word that the corpus uses so often is no misspelling, for its embedding."""
LETTERS_FOR_TWO_SLIPS = 8
"""A word this long may borrow an embedding from two edits away."""
BORROWED_MEANING = 0.6
"""The share of a misspelling's embedding that comes from the word that it nearly spells."""

# Spellings: which terms share a verdict

MISSPELLING_ZIPF_GAP = 1.5
"""A misspelling that general language knows is thirty times rarer there than its word."""
USES_A_MISSPELLING = 3
"""In the corpus, a word is at least so many times as frequent as its misspelling."""
ABBREVIATION_ZIPF = 4.5
"""An abbreviation that spells a commoner word is decided apart from its long form."""

# The term model


class Trust(NamedTuple):
    weight: float
    """What the view's logits are multiplied by."""
    penalty: float
    """On the squares of its weights."""


VIEW_TRUST = {
    "Meaning": Trust(0.72, 1.0),
    "Context": Trust(0.675, 1.0),
    "Neighbours": Trust(0.27, 1.0),
    "Spelling": Trust(0.36, 1.0),
    "Form": Trust(0.35, 3.3),
}
VIEW_STEPS = 12
"""Steps of descent for each view."""
BACKGROUND_TERMS = 2500
"""How many unlabelled terms stand in for "no label"."""
BACKGROUND_WEIGHT, BACKGROUND_WEIGHT_A_TERM = 100.0, 0.25
"""What they weigh together, and what each labelled term adds to that."""
NO_LABEL_BIAS = 0.7
"""Added to the logit of "no label"."""
ANCHOR_TERMS, ANCHOR_LOG_ODDS = 50, 0.8
"""A label crowds the unlabelled terms if the median of so many first guesses has lower log-odds than these."""
FULL_GUESSES, LATE_GUESS_POWER = 200, 0.7
"""A label's nth guess weighs the first over n, to the power of the second, but no more than the early ones."""
STRAY_QUANTILE, STRAY_PENALTY = 0.1, 4.5
"""A term that is further from a label's first terms than all but this share of them loses so much for each cosine."""
LABEL_BALANCE = 0.9
"""At 1 all labels would weigh the same in all, and at 0 all terms would."""
GUESS_WEIGHT, GUESS_WHOLENESS_POWER = 0.5, 1.5
"""The most that a guess weighs against a decision, and how fast that falls if it is often part of a longer phrase."""
SINGLE_USE_DOUBT = 0.7
"""How much less a term that occurs once is trusted. It shrinks with the square root of its uses."""
RAREST_LOOK = 0.01
"""The least share of unlabelled terms that any look, such as all capitals, is taken to have."""
LONG_FORM_SHARE = 0.75
"""How far an abbreviation follows its long form."""
LABEL_SMOOTHING, NO_LABEL_SMOOTHING, ODDS_POWER = 0.03, 0.05, 0.7
"""A term competes with those that overlap it by its odds of having a label, smoothed and damped by these."""
KNOWN_ODDS = 4.0
"""The least odds of a term that is in the lexicon."""
PHRASE_PREFERENCE = 2.0
"""What a phrase's log-odds gain under a label whose sure terms are all phrases."""
LEAST_MERIT = 0.005
"""A span with a lower share of label times boundary is not weighed against its rivals."""
PATTERN_EVIDENCE, PATTERN_USES_POWER = 1.0, 0.7
"""What a term's logit gains from accepted patterns at most: when their matches number its uses to this power."""
LEAST_SHARE_OF_A_FIND = 0.06
"""The chance of its label that such a term has at least."""
PATTERN_BOUNDARY_ODDS = 3.0
"""What a span's odds against those that overlap it are multiplied by, where an accepted pattern matches it."""


class SlotChance(NamedTuple):
    """A logistic regression on the logarithms of these, fitted to how often undecided phrases were gold spans."""

    intercept: float
    share: float
    boundary: float
    known_terms: float
    uses: float


SLOT_CHANCE = SlotChance(4.8, 0.64, 0.69, -0.53, -0.45)
SLOT_CHANCE_TOKENS = 200_000
"""In a larger corpus, it takes a term's uses in so many tokens."""

# Numbers among the terms

FEWEST_NUMBERS, SHARE_OF_NUMBERS = 2, 0.2
"""A label's terms teach a form if so many of them are numbers, and this share."""
NUMBER_SMOOTHING = 0.2
"""The chance of a form imagines so many terms of that form without the label."""

# The search for general patterns


class SearchPlan(NamedTuple):
    rows: int
    """About how many spans are drawn from the text."""
    beam: int
    """How many candidates of each length are taken further, for each label."""
    kept: int
    """How many of each length are kept."""
    alternatives: int
    """The most that one element gets."""
    discount: float
    """What each condition multiplies a candidate's gain by, so that the simpler wins."""
    least_gain: float
    worded_odds: float
    """What the odds of a span are multiplied by, in a pattern that names words of content next to it."""


ROUND_SEARCH = SearchPlan(28_000, 20, 40, 6, 0.7, -0.1, 1.8)
UNATTENDED_SEARCH = ROUND_SEARCH._replace(rows=10_000, beam=10, kept=20)
WEIGHTS_SEARCH = SearchPlan(150_000, 80, 200, 12, 0.8, 0.5, 1.0)
MOST_CONDITIONS = 3
INTEREST_IN_UNLIKELY_SPANS = 0.15
"""A span is drawn by its chance of a label, plus this."""
LIKELY_FOR_A_PATTERN = 0.45
"""The chance from which a span suggests conditions."""
FEWEST_TERMS_OF_A_CONDITION, FEWEST_TERMS_OF_A_HEAD, FEWEST_WORDS_OF_AN_ENDING = 2, 3, 4
"""With fewer, a condition would be a term in disguise. An alternative needs one less."""
SEARCH_DAMPING, REPEAT_DAMPING_IN_PATTERNS = 0.6, 0.7
"""Each of a term's n uses weighs n to the minus these: of its uses in the table, and then of those in a candidate."""
FEWEST_HITS, LEAST_PRECISION_GAIN = 1.0, 0.03
"""A further condition must leave more expected right spans than the first, and raise the precision by the second."""
PROMISE_IF_PRECISE = 0.5
"""A candidate that is precise already is so much less worth narrowing."""
CONDITION_COST, ALTERNATIVE_COST = 0.1, 0.3
"""The right spans that a condition, and an alternative, must pay for itself."""
LOOK_COST, GAP_COST = 0.4, 1.0
"""How much of a further condition a tag or a shape counts as, and a gap."""
TARGET_COSTS = {"phrase": 0.0, "name": 0.3, "noun_phrase": 0.5, "word": 0.5}
"""The same for each kind of target, so that of equal patterns the plainest wins."""
LIKE_MEANING = 0.4
"""The cosine from which two words may be alternatives."""
PASSAGE_TOKENS = 1000
"""A term whose uses lie this close together in one document stands for the unknown terms of other text."""
ALIGNED_CANDIDATES = 10
"""How many contexts a label's confirmed spans add to a round's candidates, by alignment."""
DUPLICATE_SHARE = 0.6
"""A pattern is a near-duplicate of others that match this share of its spans."""

# The patterns of a round

SEARCHED_WHOLE_TOKENS, SAMPLE_TOKENS = 400_000, 180_000
"""A corpus larger than the first is searched in an even sample of its sentences, of about the second size."""
ROUND_PRECISIONS, COMPARED_PRECISIONS = (0.6, 0.45), (0.6, 0.45, 0.3)
"""What the search asks of candidates: at first, and if that gives too few. Compare ranks doubtful ones too."""
CANDIDATES_A_CARD, SPARE_CANDIDATES = 3, 2
"""How many differing candidates of a label the measure chooses among: for each card, and in addition."""
KNOWN_TERM_WEIGHT = 0.6
"""A span of a known term adds nothing, but is so much evidence of a pattern's precision."""
TRUST_IN_LONGER_SPANS = 0.8
"""What the chance of a span that takes in a person's term is multiplied by."""
IMAGINED_MISTAKES = 1.0
"""They keep little evidence from looking certain."""
WORTHWHILE_PRECISION, LEAST_GAIN = 0.6, -1.5
"""A pattern gains by how far its new spans beat this precision. One that loses more than so many is not offered."""
MEASURE_POWER, GAIN_POWER, PRECISION_POWER = 0.5, 0.35, 5
"""A pattern's merit is the product of its rank by the measure, its gain and its precision, to these powers."""
RECORD_POWER = 2
"""It also goes by the share of its label's patterns that a person has accepted, to this power."""
SIMPLICITY = 0.85
"""What each condition multiplies a pattern's merit by."""
SHARE_OF_PATTERN_CARDS = 0.215
"""A round offers at most the patterns that bring them to this share of a person's decisions."""
GUESSED_PATTERN_PRECISION = 0.62
"""What the new spans of a pattern need, for an unattended run to accept it."""
GUESSED_TERMS_A_PATTERN = 25
"""It accepts one for each label, and then one for so many guessed terms."""
WRONG_PATTERN_PRECISION, FEWEST_JUDGED_TERMS = 0.5, 4
"""A pattern has turned out wrong if less than this share is positive, of at least so many judged terms."""

# Rules from the weights

MOST_PATTERNS = 250
"""Patterns from the weights fill up a project's patterns to this number at most."""
PRECISION_TIERS, PRECISION_SLACK = (0.85, 0.7, 0.55, 0.4), 0.1
"""They are chosen at each of these precisions in turn. By the matcher's own count, one may fall so far short."""
CONFIDENCE_TO_CHANCE = 0.3
"""The power that turns a found span's confidence into its chance as an example."""
TRUST_IN_PATTERNS_FROM_WEIGHTS = 0.9
"""Their precision is how often they agree with the weights, times this."""
OVERRULED_BELOW = 0.7
"""The weights overrule a guessed term if they give its uses less than this share of `min_confidence`."""

# What a round proposes

SECONDS_A_TERM, SECONDS_A_PATTERN, SECONDS_A_SENTENCE, SECONDS_A_TOKEN, SECONDS_A_CORRECTION = 2, 6, 2, 0.22, 3
"""How long a person is taken to need. These are assumptions, not measurements."""
POOL_SPANS = 60_000
"""Cards are chosen among so many of the spans that the first weights find likeliest."""
REACH_DISCOUNT, REACH_POWER, LIKELY_TERM_POWER = 0.5, 0.7, 0.3
"""A term's gain is its doubt, times its uses less the first to the second, times its chance to the third."""
AROUND_A_DROPPED_TERM, AROUND_AN_ACCEPTED_TERM, MOST_RECURRENCES = 1.5, 0.6, 20
"""A phrase around such a term gains the logarithm of its uses, up to the last, times these in its log-odds."""
PHRASES_FOR_A_DROPPED_WORD, FEWEST_USES_OF_A_FOLLOW_UP = 2, 5
"""So many phrases around a word with a wrong boundary are asked about next, if they recur so often."""
GENERIC_POWER = 2
"""A term's gain is divided by 1 plus its uses over those of a person's most frequent term, to this power."""
TYPICAL_CHANCE = 0.05
"""A card explains its score as the distance from the mean of the spans that have at least this chance."""
WORTH_OF_A_SIGHTING, REACH_POWER_IN_SENTENCES = 0.5, 0.35
"""The same for a doubtful span in a sentence, which settles less about its term's other uses than a verdict would."""
WORTH_OF_A_RULED_SPAN = 0.2
"""A pattern mostly adds to the rules what the weights find already. Each such span counts for so much."""
ROUNDS_OF_REST = 3
"""If no pattern was worth a card, the next search waits for so many rounds."""
CORRECTIONS_A_DOUBT = 0.6
"""Overlapping spans share their doubt, and one correction settles them all."""
SENTENCES_A_ROUND, FEWEST_SENTENCES_A_ROUND, SENTENCES_COMPARED = 12, 3, 100
SHARE_OF_CHECKS, SENTENCES_A_CHECK = 0.08, 3
"""Random sentences get this share of a person's time. In a round of sentences alone, they are one in so many."""
LEAST_PROMISE, ROUNDS_WITHOUT_PROMISE = 0.1, 2
"""Work has stopped paying if a minute of terms settles fewer points of F1 than the first, for so many rounds."""
ANSWERS_BEFORE_A_REFIT, REFIT_GROWTH = 60, 2
"""The first weights are learned again when the answers, plus the first, have grown by the second factor."""
LARGE_CORPUS_TOKENS = 500_000
"""Above this, frequency counts for less in the queue, and the span model learns from a sample of about this size."""
LIKELY_LABEL_POWER, CERTAINTY_DISCOUNT = 0.6, 0.88
"""How much the queue favours a term that may well have a label, and how much it avoids one that is already sure."""
STAKE_IF_MATCHED = 0.15
"""A use that an accepted pattern labels already counts so much towards asking about its term."""
QUOTA_DECAY = 0.3
"""A label's nth card in a round is worth n to the minus this."""
ROUND_GROWTH = 1.6
"""Left to itself, each unattended round is so many times as large as the last."""
FEWEST_SURE_USES = 10
"""Nothing is guessed for a label whose sure terms occur less often than this."""
FIRST_TERMS = 100
"""Until a label has so many terms, its scores are too timid to stop on, or to withdraw a guess on."""
GUESS_THRESHOLD = 0.45
"""The score that a guess needs from then on."""
GUESSES_AT_FIRST_THRESHOLD, THRESHOLD_RISE = 400, 0.1
"""Beyond so many guesses of a label, each doubling of them adds so much to that."""
SURE_TERM_AS_GUESSES = 4
"""A person's term lends more, and counts as so many guesses there."""
LEAST_GROWTH = 0.03
"""A run ends when the terms that pass their thresholds number less than this share of the guesses so far."""
WITHDRAWN_BELOW = 0.1
"""A guess is withdrawn when the chance of its label falls below this."""

# The span model

LABELLED_FROM, UNSURE_FROM = 0.5, 0.35
"""A term teaches its label from the first chance up. Between the two it teaches nothing."""
FEWEST_TAUGHT_SPANS = 20
"""Weights learned from fewer spans would be noise."""
REPEAT_DAMPING = 0.3
"""Each of a term's n uses weighs n to the minus this."""


class Fit(NamedTuple):
    cue_penalty: float
    embedding_penalty: float
    """Both are on the squares of the weights."""
    steps: int


ROUGH_FIT, FINAL_FIT = Fit(3.0, 0.5, 25), Fit(3.0, 0.5, 60)
CUE_CURVATURE = 0.02
"""What each use of a cue adds to the curvature of the loss, for scaling the descent."""
ROUGH_SAMPLE = 0.1
"""The rough fit reads this share of the spans without a label."""
HARD_SPAN_BOOST, EASY_SAMPLE = 100, 0.02
"""The final one draws each by so many times its chance of a label in that, but at least at this rate."""
FEWEST_SAMPLED = 5000
"""Either fit reads at least about so many of them."""
SPREAD_PRECISION, GUESSED_SPREAD_PRECISION, SPREAD_SUPPORT = 0.9, 0.8, 5
"""A kind of echo is kept if this share is right, by gold or by guesses, and at least so many are."""

# What a person's answers teach the span model

TRUST_IN_FIRST_WEIGHTS = 0.6
"""What the logits of weights that were learned from guesses are multiplied by, before answers correct them."""
REFINING_FIT = Fit(4.0, 2.0, 20)
USES_READ, SHARE_OF_USES_TAUGHT, FEWEST_USES_TAUGHT = 8, 0.5, 3
"""Of up to so many of a decided term's uses, the likeliest share are examples, but at least so many."""
TERM_WEIGHT, SEED_WEIGHT = 2.2, 0.2
"""What they weigh together, against 1 for a span of an answered sentence. Until a refusal, a seed weighs the second."""
LONGER_RIVAL = 0.05
"""A longer span around such a use is an example of no label, with this share of its weight."""
MOST_REFINING_TOKENS, MOST_REFINING_SEEDS = 10_000, 500
"""Of more annotated text, and of more seeds, an even sample is taken."""
TELLING_CHANCE = 0.05
"""Even the rarest cues of an example of no label are learned, if the first weights gave it this chance of one."""
SIGHTING_SMOOTHING = 0.25
"""The score of a term from sentences imagines so many more places without its label."""
FIRST_CALIBRATION = (0.0, 0.85, 0.0)
"""The intercept, the slope and the gain of a person's rule, before there is any answer."""
UNCHECKED_SLOPE, ANSWERS_FOR_HALF_TRUST, USUAL_THRESHOLD = 0.55, 30, 0.3
"""Weights that nobody has checked keep this share of that slope, and regain half the rest with so many answers.
The line turns about the usual `min_confidence`, so that the same spans are reported."""
CALIBRATION_PENALTIES = (10.0, 200.0, 12.0)
"""How firmly each is held there."""
CALIBRATION_HALF_LIFE, LEAST_CALIBRATION_SLOPE = 200, 0.3
"""An answer counts half after so many later ones. However they fall, likelier spans get higher confidences."""

# Extraction

LEMMA_CONFIDENCE, FUZZY_CONFIDENCE = 0.95, 0.8
"""What a term's confidence is multiplied by where it is found by an inflection, and by a near spelling."""
SUREST_GUESS = 0.99
"""A guess stays below 1, so that a threshold of 1 leaves only what a person stands behind."""
COUNTS_AS_LABEL_FROM = 0.8
"""From this confidence up, a span counts as a `<Label>` for other patterns."""
SPREADS_FROM = 0.6
"""From this confidence up, a span echoes through its document."""
LOW_PRIOR, LOW_PRIOR_SIGHTINGS = 0.05, 3
"""A pattern's guess is dropped if its term had the label in at most this share of at least so many sightings."""
PRIOR_SMOOTHING = 0.5
"""A prior's confidence imagines so many more sightings without the label."""
RULE_BONUS = 1.0
"""What a rule's claim adds to the span model's logit."""


# Acronyms that spell a word, and words that a line end broke

SURELY_A_WORD_ZIPF = 4.9
"""From here on, what an acronym spells is an ordinary word: `led` has 5.1."""
LIKELY_A_WORD_ZIPF = 4.2
"""The same for four letters or more, as in `rice`."""
POSSIBLY_A_WORD_ZIPF = 3.3
INFLECTION_ZIPF_GAP = 0.9
"""A less common word is ordinary if it has an inflection that is no more than so much rarer."""
BROKEN_WORD_ZIPF = 3.0
"""Two parts over a line end that make so common a word are never two words."""


# Links


class CueScale:
    """What a cue of each kind counts for. A larger one feels the penalty less."""

    PLACED, LOOSE, PAIRED = 1.0, 0.7, 0.5
    WORD_MEANING, SENTENCE_MEANING = 1.5, 9.0


LINK_PENALTY, LINK_STEPS = 8.0, 30
"""The penalty on the squares of a relation's weights, and the steps of descent for a person's answers."""
LINK_POOL, MOST_TAUGHT_LINKS = 3000, 20_000
"""So many undecided candidates stand for all of a relation's. So many are read in annotated documents."""
LINK_PRIOR, USUAL_GAP = 0.4, 6
"""Before any answer, two spans with the second number of words between them have this chance. Nearer ones have more."""
BUILT_IN_PRIOR = 0.03
"""The same for a span that no pattern of a built-in role matches."""
WEIGHT_OF_PRIOR, BACKGROUND_LINKS = 10.0, 400
"""The prior weighs as much as so many answers, spread over so many undecided candidates."""
WEIGHT_OF_OWN_GUESSES, SHARPENING = 300.0, 2
"""A second fit learns from the first one's chances for the pool too, with their log-odds times the second."""


MOST_WEIGHT_OF_A_GUESS = 0.25
"""In a small pool, so that the guesses do not outweigh the answers."""


class Hint(NamedTuple):
    """What some candidates are taken to be."""

    chance: float
    weight: float
    """Of all of them together, in answers. None weighs more than one."""


OF_AN_ACCEPTED_PATTERN, OF_A_REJECTED_PATTERN, OF_A_PAIR = Hint(0.92, 4.0), Hint(0.4, 2.0), Hint(0.75, 2.0)
FEWEST_ANSWERS_OF_A_KIND = 5
"""Weights find links once so many are accepted, and so many rejected. With only yeses they would find every pair."""
MOST_SENTENCES_EMBEDDED = 10_000
"""A role with more candidates than this does without the meaning of whole sentences, which is slow to compute."""
MOST_TOKENS_WEIGHED_FOR_LINKS = 100_000
"""In a larger text, cards are about the spans that the rules find."""
LINKS_A_ROUND, LINK_PATTERNS_A_ROUND = 20, 2
"""The cards of a round, and for each relation."""
SHUFFLE_OF_LINKS = 1.0
"""A link is asked about by how near its log-odds are to 0, give or take up to this, so that the cards differ."""
LINK_CARD_PRECISION, FIRST_LINK_CARD_PRECISION = 0.86, 0.6
"""A pattern is worth a card by how far its new links beat the first. In a small text the second will do at first."""
FEW_CANDIDATE_LINKS = 500
"""Among so few, patterns are too narrow to promise much, and a broad one that is accepted does little harm."""
LINK_TIERS, LINK_PATTERN_COST, MOST_LINK_PATTERNS = (0.8, 0.6, 0.4), 0.8, 40
"""Guessed patterns are chosen at each of these precisions in turn. Each condition must gain so many right links."""
COST_OF_A_LOOSE_WORD, COST_OF_AN_EXCEPTION = 2.0, 1.5
"""A word at any distance outside the ends costs so many conditions. One that is ruled out must save so many links."""
LUCK_OF_LINKS = 0.2
"""Among many patterns some gain by chance. Each must gain this times the root of its number of links."""
ENRICHMENT = 2.0
"""With examples alone, a guessed pattern's share of them must be so many times its share of all the candidates."""
