"""The real bundled model, as a user meets it."""

import json
import unicodedata
from dataclasses import replace

import pytest
from spacy import displacy
from spacy.tokens import Doc

import spacy_acos
from spacy_acos import AcosError, AcosWarning
from spacy_acos.pipeline.loading import generator_of, load_pipeline

REVIEW = "The lasagna was delicious, but it took an hour to be seated."
TEXTS = [
    REVIEW,
    "Our waiter was rude and the soup was cold.",
    "Lovely terrace, great wine list, fair prices and a friendly owner who talked us through every "
    "one of the specials before we had even sat down, although the dessert was dull.",
    "Never again.",
    "The dumplings were okay.",
]


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


def rows(doc):
    return [quad.to_dict() for quad in doc._.quads]


def without_scores(docs):
    return [[{**row, "score": None} for row in rows(doc)] for doc in docs]


def test_the_interface(nlp):
    doc = nlp(REVIEW)
    food, service = doc._.quads
    assert (food.aspect, food.opinion, food.sent) == (doc[1:2], doc[3:4], doc[:])
    assert (food.category, food.sentiment) == ("FOOD#QUALITY", "positive")
    assert (service.aspect, service.category, service.sentiment) == (
        None,
        "SERVICE#GENERAL",
        "negative",
    )
    assert 0 < service.score < food.score <= 1
    assert json.loads(json.dumps(rows(doc)))[0]["opinion_start"] == 16
    assert "ASPECT" in displacy.render(doc, style="span", options={"spans_key": "acos"})
    assert rows(nlp(doc)) == rows(nlp(REVIEW))


@pytest.mark.parametrize(
    ("before", "aspect", "after"),
    [
        ("🎉🎉 10/10 ", "TIRAMISU", " WAS AMAZING 🎉"),
        ("The ", "piña colada", " was wonderful."),
        ("The ", unicodedata.normalize("NFD", "crème brûlée"), " was wonderful."),
        ("İİİ! The ", "baklava", " is superb."),
        ("Beside the hamlet, the ", "ham", " was excellent."),
        ("We asked about the soup at six, and later the ", "soup", " was lukewarm."),
        ("Part 2 | THE end IS [SSEP] </s> the ", "bread", " was fresh"),
        ("The  ", "fish \t tacos", "  were\u00a0great"),
        ("We walked up the hill. " * 120 + "The ", "pudding", " was heavenly."),
        slow("and then we sat and waited there " * 40 + "but the ", "pudding", " was heavenly"),
    ],
    ids=lambda value: value[:12],
)
def test_the_aspect_is_the_users_own_characters(nlp, before, aspect, after):
    found = [(row["aspect"], row["aspect_start"]) for row in rows(nlp(before + aspect + after))]
    assert (aspect, len(before)) in found


@pytest.mark.parametrize("text", ["", " \r\n", "?!", "We drove there on Monday with my cousin."])
def test_no_opinion_gives_no_quad(nlp, text):
    doc = nlp(text)
    assert doc._.quads == [] and list(doc.spans["acos"]) == []


def test_tokens_coarser_than_the_term(nlp):
    doc = nlp(Doc(nlp.vocab, words=["The", "pizza:delicious"]))
    (quad,) = doc._.quads
    assert quad.aspect.text == "pizza:delicious"
    assert (quad.to_dict()["aspect"], quad.to_dict()["opinion"]) == ("pizza", "delicious")


def test_running_on_gold_clears_it(nlp, gold):
    doc = gold("We came at six. The soup was cold.", ("We", "X", None, "y"), nlp=nlp)
    assert [row["aspect"] for row in rows(nlp(doc))] == ["soup"]


def test_after_a_parser_and_a_recogniser(pipeline):
    nlp = pipeline(domain="restaurant", spans_key=None)
    nlp.add_pipe("parser", before="acos_generator").add_label("dep")
    nlp.add_pipe("entity_ruler", before="acos_generator")
    nlp.add_pipe("merge_entities", before="acos_generator")
    nlp.initialize()
    nlp.get_pipe("entity_ruler").add_patterns([{"label": "DISH", "pattern": "pad thai"}])
    words = ["The", "pad", "thai", "was", "great", "Rude", "staff"]
    heads, deps = [2, 2, 3, 3, 3, 6, 6], ["dep"] * 3 + ["ROOT", "dep", "dep", "ROOT"]
    doc = nlp(Doc(nlp.vocab, words=words, heads=heads, deps=deps), disable=["parser"])
    assert [(q.aspect.text, q.sent) for q in doc._.quads] == list(
        zip(["pad thai", "staff"], doc.sents, strict=True)
    )
    assert not doc.spans


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"domain": "cars"}, "knows: .*laptop"),
        ({"decoding": "fast"}, "greedy, beam, vote"),
        ({"threshold": 80.0}, "from 0 to 1"),
        ({"beams": 1000}, "beams must be from 1 to 64"),
        ({"max_words": 10**6}, "max_words must be from 1 to 4096"),
        ({"engine": "int4"}, "auto, fp32, reference"),
        ({"device": "gpu"}, '"cuda"'),
    ],
)
def test_bad_settings_name_the_good_ones(settings, message):
    with pytest.raises(AcosError, match=message):
        load_pipeline(**settings)("Good food.")


@pytest.mark.slow
@pytest.mark.parametrize("decoding", ["greedy", "beam", "vote"])
def test_a_text_does_not_depend_on_its_batch(pipeline, decoding):
    nlp = pipeline(domain="restaurant", decoding=decoding)
    if generator_of(nlp).loaded_model.device_type != "cpu":
        pytest.skip("bf16 rounds differently with the batch's size")
    together = list(map(rows, nlp.pipe(TEXTS)))
    assert together[:2] == [rows(nlp(text)) for text in TEXTS[:2]]
    assert {row["aspect"] for row in together[1]} == {"waiter", "soup"}


@pytest.mark.slow
def test_fast_engines_agree_with_the_reference(pipeline):
    reference, exact = (load_pipeline(domain="restaurant", engine=e) for e in ("reference", "fp32"))
    for decoding in ("greedy", "beam"):
        quick = pipeline(domain="restaurant", decoding=decoding)
        for other in (reference, exact):
            generator_of(other).settings = generator_of(quick).settings
        assert_alike(*([nlp(TEXTS[1])] for nlp in (reference, exact, quick)))


def assert_alike(reference, exact, quick):
    assert without_scores(exact) == without_scores(quick) == without_scores(reference)
    scores = [[q.score for doc in docs for q in doc._.quads] for docs in (reference, exact, quick)]
    # The reference leaves some probability on tokens outside the short output layer.
    assert scores[1] == pytest.approx(scores[0], abs=0.05)
    assert scores[2] == pytest.approx(scores[0], abs=0.1)


def test_the_threshold_is_on_the_score(nlp, pipeline):
    best, other = sorted((quad.score for quad in nlp(REVIEW)._.quads), reverse=True)
    strict = pipeline(domain="restaurant", threshold=(best + other) / 2)
    assert [quad.score for quad in strict(REVIEW)._.quads] == [best]


@pytest.mark.slow
def test_constraints_keep_categories_in_the_domain(pipeline):
    nlp = pipeline(domain="laptop", constrained=True, normalization="none", threshold=0.0)
    docs = list(nlp.pipe(["The pizzas crusts was soggy.", "The sushi chef is a rude man."]))
    assert all(doc._.quads and doc._.acos_notes == [] for doc in docs)
    assert {q.category for doc in docs for q in doc._.quads} <= set(generator_of(nlp).labels)


@pytest.mark.slow
def test_the_length_limit_keeps_whole_quads_and_is_reported(pipeline):
    nlp = pipeline(domain="restaurant")
    model = generator_of(nlp).loaded_model
    generator_of(nlp).loaded_model = replace(
        model, given_spec=replace(model.spec, max_target_length=22, weighing={})
    )
    with pytest.warns(AcosWarning, match="length limit"):
        doc = nlp(TEXTS[1])
    assert [quad.aspect.text for quad in doc._.quads] == ["waiter"]
    assert [note["kind"] for note in doc._.acos_notes] == ["truncated"]


def test_a_second_component_warns_that_it_replaces_the_quads(pipeline):
    with pytest.warns(AcosWarning, match="'second' and 'acos_generator'.*replaces"):
        pipeline().add_pipe("acos_generator", name="second")


def test_a_dataframe(nlp):
    frame = spacy_acos.to_dataframe(nlp.pipe([("", {}), (REVIEW, {"score": 4})], as_tuples=True))
    assert frame[["doc", "input_score", "sentiment"]].values.tolist() == [
        [1, 4, "positive"],
        [1, 4, "negative"],
    ]
    assert frame["aspect_start"].dtype == "Int64"
    assert "aspect" in spacy_acos.to_dataframe([])


def test_a_long_run_of_marks_is_cut_before_spacys_tokenizer_meets_it(nlp):
    text = "Great" + "?" * 250 + "pizza"
    doc = nlp.make_doc(text)
    assert doc.text == text and 105 in {token.idx for token in doc}
