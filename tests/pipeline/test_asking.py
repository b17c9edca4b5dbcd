import pytest

from spacy_acos import AcosError, Answer
from spacy_acos.model.loaded import LoadedModel


@pytest.fixture
def pipe(nlp):
    return nlp.get_pipe("acos_generator")


@pytest.fixture
def meal(gold):
    return gold(
        "The soup was cold, but the waiter was kind. We sat on the terrace.",
        ("soup", "QUALITY", "cold", "negative"),
        ("waiter", "SERVICE", "kind", "positive"),
    )


def test_a_topic_gets_its_sentiment_and_evidence_without_extracting(pipe, meal, monkeypatch):
    monkeypatch.delattr(LoadedModel, "extract")
    soup, parking = pipe.ask(meal, "soups"), pipe.ask(meal, "parking")
    assert isinstance(soup, Answer) and 0.5 <= soup.score <= 1
    assert (soup.sentiment, soup.quads) == ("negative", meal._.quads[:1])
    assert (parking.sentiment, parking.quads) == (None, [])


def test_many_docs_are_asked_the_same_questions_or_their_own(pipe, meal, gold):
    docs = [meal, gold(""), gold("Lovely soup!", ("soup", "QUALITY", "Lovely", "positive"))]
    answers = pipe.ask_many(iter(docs), iter(["soup", "waiter"]), batch_size=2)
    wanted = [["negative", "positive"], [None, None], ["positive", None]]
    assert [[answer.sentiment for answer in row] for row in answers] == wanted
    own = pipe.ask_many(docs, lambda doc: [doc[7:8], "soup"] if doc is meal else [])
    assert [[x.sentiment for x in row] for row in own] == [["positive", "negative"], [], []]


def test_bad_questions_get_a_clear_error(pipe, meal, gold, blank):
    for doc, question, message in [
        (meal, " ", "is empty"),
        (meal, "?", "is empty"),
        (meal, meal[1:1], "is empty"),
        (meal, None, "a word or a few"),
        (meal, gold(meal.text)[1:2], "of another Doc"),
        (meal.text, "soup", "Ask a Doc"),
        (blank("The soup was cold."), "soup", "has not read this Doc"),
    ]:
        with pytest.raises(AcosError, match=message):
            pipe.ask(doc, question)
    with pytest.raises(AcosError, match="a list of questions"):
        pipe.ask_many([meal], "soup")
