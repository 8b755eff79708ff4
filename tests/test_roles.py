import re
from importlib.resources import files

import pytest
from helpers import TAGGED, UNTAGGED

from patternlearn import Document, Project
from patternlearn.corpus.documents import GoldSpan
from patternlearn.language.roles import role_patterns
from patternlearn.patterns.parser import parse_link_pattern

# A span stands in brackets. It has the role if they are [square], and does not if they are {curly}.
ENGLISH = {
    "negated": [
        "Denies [nausea] and [headache].",
        "No chills or [fever].",
        "Denies trouble in walking, or [fever].",
        "Denies chills but has a cough, {fever} too.",
        "It is not associated with [fever].",
        "No chills, sweats, or [fever].",
        "No chills, [fever], or sweats.",
        "No chills, [fever], sweats.",
        "No [rash], but {fever}.",
        "No energy, constant {nausea} and {fever}.",
        "[fever]: no\n{cough}: yes",
        "Skin: no [rash].",
        "It didn't give me [nausea].",
        "[Pneumonia] was ruled out.",
        "{Pneumonia} was not ruled out.",
        "The scan ruled out [pneumonia].",
        "We could not rule out {pneumonia}.",
        "No side effects such as [nausea].",
        "No [headache] on {aspirin}.",
        "I can't sleep without {aspirin}.",
        "It works without causing [nausea].",
        "Take it with or without {aspirin}.",
        "I got the {aspirin} free.",
        "I am not {pain} free.",
        "I have never been {pain}-free.",
        "I am [pain]-free and free of [rash] with {aspirin}.",
        "NO MORE [HEADACHES]!",
        "I didn't have any [nausea].",
        "I didnt get a [rash].",
        "I haven't really experienced any [nausea].",
        "I have not had any chills, [nausea] or sweats.",
        "I never had [nausea].",
        "I never had {nausea} before.",
        "I no longer take [aspirin].",
        "It doesn't seem to cause [nausea].",
        "If I don't take {aspirin}, it hurts.",
        "It didn't help my {pain}.",
        "Not only {nausea}.",
        "No relief from {pain}.",
        "No {pain} relief.",
        "I can't stand the {pain}.",
        "I can't take the {pain}.",
        "She is not in any [pain].",
        "Negative for [fever].",
        "There is no evidence of [pneumonia].",
        "There is no [mass] to suggest [cancer].",
        "An [effusion] is not seen.",
        "I said no. {Rash} followed.",
    ],
    "past": [
        "She has a history of gout, [asthma] and [stroke], and now has a {fever}.",
        "A two-day history of {cough}.",
        "Her history is significant for [asthma].",
        "Past medical history: a fall in 2019, [asthma].",
        "He has a long [smoking] history.",
        "Status post [appendectomy].",
        "A previous [stroke].",
        "A 40-year-old {smoker}.",
        "I used to get [migraines].",
        "It is used to treat {migraines}.",
        "I had a [stroke] 10 years ago.",
    ],
    "hypothetical": [
        "She was told to come back for worsening [pain] or a [fever].",
        "Call your doctor for chills or a [fever].",
        "I had to call my doctor for a {fever}.",
        "If she has trouble in walking, or a [fever], we will know.",
        "If the patient develops a [rash], stop.",
        "In the event of a [fever], rest.",
        "I was worried about [weight gain].",
        "I am worried about my {weight gain}.",
        "I was afraid it would cause [nausea].",
        "Stop if you develop a [rash] or [fever].",
        "She felt as if she had a {fever}.",
        "Call the doctor if the wound is red or there is [pain].",
        "Stop if a [rash] appears.",
        "Watch for [fever].",
        "It can cause [nausea].",
        "It caused {nausea}.",
        "It raises the risk of [stroke].",
        "I take {aspirin} to prevent a [stroke].",
    ],
    "other person": [
        "My mother had [nausea].",
        "My mother had [nausea] and I had a {rash}.",
        "My mother says I have a {rash}.",
        "As a child I had {asthma}.",
        "She has a {rash}.",
        "My wife was given [aspirin] for a [fever].",
        "My son is three, and he has [asthma].",
        "My father's [cancer] is back.",
        "My wife is [depressed].",
        "Some people get [headaches].",
        "Has anyone else had this {rash}?",
        "A family history of [asthma].",
        "[Asthma] runs in my family.",
    ],
}
NEGATED_ELSEWHERE = {
    "de": [
        "Kein [Fieber] oder [Husten], aber {Übelkeit}.",
        "Ohne [Fieber]/[Husten].",
        "Weder [Fieber] noch [Husten].",
        "Kein Hinweis auf [Fieber].",
        "Ich bin frei von [Schmerzen].",
        "Ich bin nicht frei von {Schmerzen}.",
    ],
    "es": ["Sin [fiebre] ni [tos], con {dolor}.", "Ningún [dolor].", "No tengo [fiebre].", "Sin signos de [fiebre]."],
    "fr": [
        "Sans [fièvre] ni [toux].",
        "Aucune [douleur].",
        "Pas d'[allergie].",
        "Aucun signe de [toux].",
        "De la {toux}.",
    ],
    "it": ["Senza [febbre] né [tosse], con {dolore}.", "Nessun [dolore].", "Non ho [febbre].", "Assenza di [dolore]."],
    "nl": ["Geen [koorts] of [hoest], wel {pijn}.", "Zonder [pijn].", "Geen last van [hoofdpijn]."],
    "pt": ["Sem [febre] nem [tosse], com {dor}.", "Nenhuma [dor].", "Não tenho [febre].", "Sem sinais de [febre]."],
}


def document(marked):
    places = (found.span() for found in re.finditer(r"[\[{].+?[\]}]", marked))
    spans = (GoldSpan(start - 2 * n, end - 2 * n - 2, "Thing") for n, (start, end) in enumerate(places))
    return Document(marked, re.sub(r"[\[\]{}]", "", marked), tuple(spans))


def as_found(project, role, examples):
    """The examples, with the brackets that the project's patterns would give them."""
    for each, spans, links in project.extract_links(map(document, examples), given_spans=True):
        text, in_role = each.text, {link.ends[0] for link in links if link.relation == role}
        for span in reversed(spans):
            opening, closing = "[]" if (span.start, span.end) in in_role else "{}"
            text = f"{text[: span.start]}{opening}{text[span.start : span.end]}{closing}{text[span.end :]}"
        yield text


def create(folder, pipeline):
    return Project.create(folder / "p", ["aspirin"], [("Thing", "aspirin")], settings="paper", pipeline=pipeline)


@pytest.fixture(scope="module", params=[TAGGED, UNTAGGED])
def english(request, tmp_path_factory):
    return create(tmp_path_factory.mktemp("roles"), request.param)


@pytest.mark.parametrize("role", ENGLISH)
def test_english_roles(english, role):
    assert list(as_found(english, role, ENGLISH[role])) == ENGLISH[role]


@pytest.mark.parametrize(("language", "examples"), NEGATED_ELSEWHERE.items())
def test_negation_in_other_languages(tmp_path, language, examples):
    assert list(as_found(create(tmp_path, f"blank:{language}"), "negated", examples)) == examples


def test_patterns_print_as_they_are_written():
    for file in files("patternlearn.language").joinpath("role_patterns").iterdir():
        for lines in role_patterns(file.name.removesuffix(".txt")).values():
            assert [str(parse_link_pattern(line)) for line in lines] == lines


def test_a_language_without_patterns_has_empty_roles():
    assert not any(role_patterns("fi").values())
