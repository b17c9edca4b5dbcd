"""The three bundled models on whole reviews, and asked about a Span."""

import pytest

from spacy_acos.pipeline.loading import generator_of, load_pipeline


@pytest.fixture(scope="module", params=["bundled", "fast", "small"])
def reader(request, nlp):
    other = load_pipeline(request.param)
    if request.param == "bundled":
        generator_of(other).loaded_model = generator_of(nlp).loaded_model
    return other


def mention(doc, words):
    start = doc.text.index(words)
    return doc.char_span(start, start + len(words))


def test_it_stands_for_what_an_earlier_sentence_names(reader):
    doc = reader("My wife had the risotto. It was cold and bland.")
    assert {(x.aspect, x.referent.text, x.sentiment) for x in doc._.quads} == {
        (None, "risotto", "negative")
    }
    answer = generator_of(reader).ask(doc, mention(doc, "risotto"))
    assert (answer.sentiment, len(answer.quads)) == ("negative", len(doc._.quads))


def test_an_answer_is_read_with_its_question(reader):
    docs = reader.pipe(["Is the sofa comfortable? Not at all.", "Is the heater noisy? Not at all."])
    assert [[quad.sentiment for quad in doc._.quads] for doc in docs] == [
        ["negative"],
        ["positive"],
    ]


def test_a_review_is_read_the_same_among_others(reader):
    texts = ["I bought the blue kettle.", "It leaks.", "I bought the blue kettle. It leaks."]
    alone, together = list(map(reader, texts)), list(reader.pipe(texts))
    for first, second in zip(alone, together, strict=True):
        assert [x.referent and x.referent.text for x in first._.quads] == [
            x.referent and x.referent.text for x in second._.quads
        ]
    assert [quad.referent for quad in together[1]._.quads] == [None]


def test_each_span_gets_its_own_sentiment(reader):
    doc = reader("The pasta was delicious, but the waiter who brought the menu was rude.")
    spans = [mention(doc, words) for words in ("pasta", "waiter", "menu")]
    (answers,) = generator_of(reader).ask_many([doc], spans)
    assert [x.sentiment for x in answers] == ["positive", "negative", "neutral"]
    assert [len(x.quads) for x in answers] == [1, 1, 0]
    alone = generator_of(reader).ask(doc, spans[2])
    assert alone.score == pytest.approx(answers[2].score, abs=1e-3)


def test_a_span_under_a_heading_has_its_sentiment(reader):
    doc = reader("Pros:\n- screen\n\nCons:\n- battery")
    (answers,) = generator_of(reader).ask_many([doc], [mention(doc, "screen"), doc[-1:]])
    assert [x.sentiment for x in answers] == ["positive", "negative"]


def test_a_span_in_a_language_that_is_not_read_gets_no_verdict(nlp):
    doc = nlp("Il-kamra kienet maħmuġa ħafna u l-istaff ma kienx edukat magħna.")
    assert generator_of(nlp).ask(doc, doc[:3]) == (None, 0, [])


def test_a_domain_that_only_t5_knows_changes_nothing_for_other_docs(pipeline):
    nlp, texts = pipeline(), ["The soup was cold.", "My wife had the risotto. It was cold."]
    docs = list(map(nlp.make_doc, texts))
    docs[0]._.acos_domain = "dining"
    soup, risotto = nlp.pipe(docs)
    assert [x.sentiment for x in soup._.quads] == ["negative"]
    assert [x.referent.text for x in risotto._.quads] == ["risotto"]
