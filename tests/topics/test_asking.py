import pytest

from spacy_acos.topics import encoder
from spacy_acos.topics.asking import AnalyzedReview, answer_questions
from spacy_acos.topics.thesaurus import read_thesaurus


def ask(review, question):
    return answer_questions([review], [question])[0][0]


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("login", "logging in"),
        ("login", "the log-in"),
        ("Log In", "logins"),
        ("login", "signing in"),
        ("login", "the OTP"),
        ("transfers", "transferring"),
        ("biryani", "the biriyani"),
        ("cafe", "the café"),
        ("price", "the cost"),
        ("Preis", "the cost"),
    ],
)
def test_a_topic_is_found_in_other_forms_and_words(review, question, words):
    found = review(f"We came by bus. Sadly {words} was bad.", (words, "QUALITY", "bad", "negative"))
    answer = ask(found, question)
    assert (answer.sentiment, answer.evidence) == ("negative", (0,))
    assert found.text[slice(*answer.quote)] == f"Sadly {words} was bad."


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("meat", "He met me at noon."),
        ("contract", "We lost contact."),
        ("IT", "I use it a lot."),
        ("customization", "I am a customer."),
    ],
)
def test_a_lookalike_is_no_mention(review, question, text):
    answer = ask(review(text), question)
    assert (answer.sentiment, answer.quote) == (None, None) and answer.score >= 0.5


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("We sat on the terrace, and the waiter was rude.", "neutral"),
        ("The waiter was rude. There is a terrace.", "neutral"),
        ("The waiter who swept the terrace was rude.", "neutral"),
        ("When we sat on the terrace, the waiter was rude.", "negative"),
    ],
)
def test_an_opinion_of_something_else_does_not_leak(review, text, wanted):
    found = review(text, ("waiter", "SERVICE", "rude", "negative"))
    assert ask(found, "terrace").sentiment == wanted


def test_each_quad_of_a_clause_keeps_to_its_own_topic(review):
    quads = ("soup", "QUALITY", "Great", "positive"), ("lift", "WAITING", "slow", "negative")
    [answers] = answer_questions([review("Great soup slow lift", *quads)], ["soup", "lift"])
    assert [(x.sentiment, x.evidence) for x in answers] == [("positive", (0,)), ("negative", (1,))]


def test_a_referent_stands_for_its_aspect(review):
    found = review("I tried the new login. It is terrible.", (None, "OVERALL", "terrible", "NEG"))
    assert ask(found, "login").sentiment == "neutral"
    found.quads[0]["referent"] = "login"
    assert ask(found, "login").sentiment == "negative"


def test_praise_and_complaint_are_mixed_unless_one_is_doubtful(review):
    quads = ("soup", "QUALITY", "tasty", "positive"), ("soup", "QUALITY", "cold", "negative")
    found = review("The soup was tasty. The soup was cold.", *quads)
    assert ask(found, "soup").sentiment == "mixed"
    found.quads[0]["score"] = 0.1
    answer = ask(found, "soup")
    assert (answer.sentiment, found.text[slice(*answer.quote)]) == (
        "negative",
        "The soup was cold.",
    )


def test_an_answer_depends_on_no_other_question_or_review(review):
    reviews = [
        review("The parcel came late.", ("parcel", "DELIVERY", "late", "negative")),
        review(""),
        review("Too expensive!", (None, "PRICE", "Too expensive", "negative")),
    ]
    questions = ["delivery", "price", "shipping"]
    together = answer_questions(reviews, questions)
    assert together == [[ask(x, question) for question in questions] for x in reviews]
    assert [x.sentiment for x in together[0]] == ["negative", None, "negative"]
    assert answer_questions([], questions) == [] and answer_questions(reviews, []) == [[], [], []]


def test_a_quad_with_no_text_offsets_or_score_is_still_evidence():
    quad = {"aspect": "soup", "opinion": "cold", "sentiment": "negative", "score": None}
    answer = ask(AnalyzedReview("", None, [quad]), "soup")
    assert (answer.sentiment, answer.evidence, answer.quote) == ("negative", (0,), None)


def test_english_needs_no_multilingual_encoder(review, monkeypatch):
    load = encoder.load
    monkeypatch.setattr(encoder, "load", lambda which: which is encoder.ENGLISH and load(which))
    questions = ["crème brûlée", "jalapeño", "gnocchi", "OTP"]
    [answers] = answer_questions([review("I had the creme brulee 😋")], questions)
    assert [answer.sentiment for answer in answers] == ["neutral", None, None, None]


@pytest.mark.slow
def test_a_question_and_a_review_may_be_in_other_languages(review):
    reviews = [
        review("El desayuno es malo.", ("desayuno", "QUALITY", "malo", "negative"), lang="es"),
        review("早餐很好吃", ("早餐", "QUALITY", "好吃", "positive"), lang="zh"),
        review("Great breakfast.", ("breakfast", "QUALITY", "Great", "positive")),
    ]
    rows = answer_questions(reviews, ["breakfast", "завтрак", "parking"])
    wanted = [[sentiment, sentiment, None] for sentiment in ("negative", "positive", "positive")]
    assert [[answer.sentiment for answer in row] for row in rows] == wanted


def test_the_thesaurus_starts_with_the_verdict_and_has_no_stray_spaces():
    entries = read_thesaurus()
    assert entries[0].names[0] == "overall"
    assert all(word and word == word.strip() for entry in entries for word in sum(entry, []))
