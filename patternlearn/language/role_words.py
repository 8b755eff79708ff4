"""The English words behind the layers `@having`, `@relative` and `@noun_part`, which the built-in roles use.

Every inflection is written out, since untagged text has no lemmas.
"""


def _phrases(text: str) -> tuple[str, ...]:
    return tuple(" ".join(phrase.split()) for phrase in text.split(","))


HAVING = _phrases("""
have, has, had, having, get, gets, got, gotten, getting, feel, feels, felt, feeling,
experience, experiences, experienced, experiencing, develop, develops, developed, developing,
notice, notices, noticed, noticing, encounter, encountered, suffer, suffers, suffered, suffering,
suffer from, suffers from, suffered from, suffering from, suffer with, suffers with, suffered with, suffering with,
struggle with, struggles with, struggled with, struggling with, diagnosed with, bothered by, troubled by,
complain of, complains of, complained of, complaining of, report, reports, reported, endorse, endorses, endorsed,
show, shows, showed, shown, reveal, reveals, revealed, demonstrate, demonstrates, demonstrated, exhibit, exhibits,
exhibited, see, saw, seen, cause, causes, caused, causing, cause me, causes me, caused me, produce, produces, produced,
give me, gives me, gave me, given me, giving me, give you, gives you, make me, makes me, made me, make you, makes you,
leave me, leaves me, left me, lead to, leads to, led to, result in, results in, resulted in, associated with,
take, takes, took, taken, taking, use, uses, used, using, tried, been on
""")

RELATIVES = _phrases("""
mother, mom, mum, mommy, mama, father, dad, daddy, parent, parents, stepmother, stepfather, stepson, stepdaughter,
sister, sisters, brother, brothers, sibling, siblings, son, sons, daughter, daughters, child, children, kid, kids,
baby, toddler, grandmother, grandma, granny, grandfather, grandpa, grandparent, grandparents, grandson, granddaughter,
grandchild, grandchildren, aunt, aunts, uncle, uncles, cousin, cousins, niece, nephew, relative, relatives,
family member, family members, mother - in - law, father - in - law, sister - in - law, brother - in - law,
mother in law, father in law, sister in law, brother in law, wife, husband, hubby, spouse, partner, fiance, fiancee,
fiancé, fiancée, boyfriend, girlfriend, friend, friends, neighbor, neighbour, coworker, co - worker, colleague, roommate
""")

JOINING_WORDS = _phrases("any, of, or, nor, other, more, further, such, very, 's, /")
"""Stop words that still belong to the name of a thing, as in `any other signs of rash or fever`."""

TURNING_WORDS = _phrases("""
relief, relieve, relieved, help, helps, helped, helping, improvement, improvements, improve, improves, improved,
improving, change, changes, changed, difference, reduction, reduce, reduces, reduced, decrease, increase, lessening,
resolution, control, controlling, cure, cures, cured, benefit, benefits, effective, rid, stop, stops, stopped, stopping,
quit, luck, success, response, idea, clue, warning, doubt, wonder, matter, way, reason, point, fun, joke, longer,
sooner, good, bad, better, best, worse, worst, great, like, similar, except, including, plus, despite, due, given,
causing, giving, making, taking, using, care, appetite, energy, motivation, libido, drive, desire, interest, strength,
sleep
""")
"""A role ends at these. `No relief of pain` denies only the relief, and `no energy` opens a list of complaints."""
