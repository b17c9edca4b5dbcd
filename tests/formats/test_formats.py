import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_acos import AcosError
from spacy_acos.corpus.locating import locate
from spacy_acos.doc.char_quad import ELEMENTS, CharQuad
from spacy_acos.formats import create_format, registry
from spacy_acos.formats.codec import Codec
from spacy_acos.formats.scheme import Scheme, describe
from spacy_acos.pipeline.scorer import key_of
from spacy_acos.text.normalize import normalize

CATEGORIES = {label: describe(label) for label in ("FOOD#QUALITY", "SERVICE#GENERAL")}
TASKS = {
    "acos": ELEMENTS,
    "aope": ("aspect", "opinion"),
    "uabsa": ("aspect", "sentiment"),
    "aste": ("aspect", "opinion", "sentiment"),
    "tasd": ("aspect", "category", "sentiment"),
}
TEXT = "The pizza was hot and crisp."
PASSAGE = normalize(TEXT)
CRISP = ("pizza", "FOOD#QUALITY", "crisp", "positive")
HOT = ("pizza", "FOOD#QUALITY", "hot", "positive")
IMPLIED = (None, "SERVICE#GENERAL", None, "negative")


def codec(name="Nat", task="acos", **options):
    format = create_format({"name": f"spacy-acos.{name}.v1", **options})
    return Codec(format, Scheme(CATEGORIES, ["negative", "positive"], TASKS[task]))


def for_task(task, quads):
    return [
        [v if n in TASKS[task] else None for n, v in zip(ELEMENTS, q, strict=True)] for q in quads
    ]


@pytest.mark.parametrize(
    ("name", "task", "options", "quads", "target"),
    [
        (
            "Nat",
            "acos",
            {},
            [IMPLIED, CRISP, HOT],
            "the food quality | THE pizza IS hot | positive [SSEP] "
            "the food quality | THE pizza IS crisp | positive [SSEP] "
            "the service overall | THE IT IS NULL | negative",
        ),
        (
            "Nat",
            "aope",
            {"scan_order": False},
            [CRISP, HOT],
            "THE pizza IS crisp [SSEP] THE pizza IS hot",
        ),
        (
            "Nat",
            "acos",
            {"natural_categories": False},
            [HOT],
            "FOOD#QUALITY | THE pizza IS hot | positive",
        ),
        (
            "Nat",
            "acos",
            {"element_order": False},
            [HOT],
            "the food quality is positive because pizza is hot",
        ),
        ("Nat", "acos", {}, [], "NONE"),
        (
            "Paraphrase",
            "acos",
            {},
            [IMPLIED, HOT],
            "SERVICE#GENERAL is bad because it is null [SSEP] "
            "FOOD#QUALITY is great because pizza is hot",
        ),
        (
            "GasExtraction",
            "aste",
            {},
            [HOT, CRISP],
            "(pizza, hot, positive); (pizza, crisp, positive)",
        ),
        ("GasExtraction", "tasd", {}, [IMPLIED], "(null, service general, negative)"),
        (
            "GasAnnotation",
            "aste",
            {},
            [HOT, CRISP],
            "the [pizza|positive|hot, crisp] was hot and crisp .",
        ),
        (
            "GasAnnotation",
            "tasd",
            {},
            [IMPLIED, HOT],
            "the [pizza|food quality|positive] was hot and crisp . [null|service general|negative]",
        ),
    ],
)
def test_targets(name, task, options, quads, target):
    labels = locate(TEXT, for_task(task, quads))
    assert codec(name, task, **options).write(labels, PASSAGE, TEXT) == target


@pytest.mark.parametrize("name", [name.split(".")[1] for name in registry.get_all()])
@pytest.mark.parametrize("task", TASKS)
@given(data=st.data())
def test_round_trip(name, task, data):
    hostile = ["THE", "IS", "SSEP", "NONE", "soup", "é", *"()[],;{|"]
    # These two have no way to tell a term's own words from their markup. Training warns of that.
    markup = {"Paraphrase": ["IS"], "GasAnnotation": list("[]|,")}.get(name, [])
    usable = st.sampled_from([word for word in hostile if word not in markup])
    words = data.draw(st.lists(usable, min_size=1, max_size=8))
    text = " ".join(words)
    passage = normalize(text)
    ranges = [passage.chars((a, b)) for b in range(len(words) + 1) for a in range(b)]
    terms = st.none() | st.sampled_from(ranges)
    quad = st.tuples(
        terms, st.sampled_from(list(CATEGORIES)), terms, st.sampled_from(["negative", "positive"])
    )
    labels = [CharQuad(*values) for values in for_task(task, data.draw(st.lists(quad, max_size=3)))]
    coder = codec(name, task)
    reading = coder.read(coder.write(labels, passage, text), passage)
    assert {key_of(x, text) for x in reading.quads} == {key_of(x, text) for x in labels}


def test_normalisation_and_its_absence():
    target = "the food qualty | THE pizzas IS hot | positive"
    assert codec().read(target, PASSAGE).quads == locate(TEXT, [HOT])
    raw = codec().read(target, PASSAGE, normalization="none")
    assert raw.quads == [] and raw.notes[0]["kind"] == "unplaced"
    far = "the food quality | THE salmon IS hot | positive"
    assert codec().read(far, PASSAGE).notes == [{"kind": "dropped", "generated": far}]
    assert codec().read(far, PASSAGE, normalization="word").notes[0]["before"] == "salmon"


def test_a_cut_off_target_keeps_its_complete_quads():
    whole = "the food quality | THE pizza IS hot | positive"
    for tail in (
        "",
        " [",
        " [SSE",
        " [SSEP] the food",
        " [SSEP] the food quality | THE pizza IS crisp | positiv",
    ):
        reading = codec().read(whole + tail, PASSAGE, truncated=True)
        assert reading.quads == locate(TEXT, [HOT])
        assert reading.notes == [{"kind": "truncated"}]


def test_the_grammar_takes_spans_and_known_labels_only():
    grammar, valid = (
        codec().grammar(PASSAGE),
        "the food quality | THE IT IS hot and crisp | positive",
    )

    def accepts(target):
        return grammar.is_complete(grammar.advance(grammar.start, target))

    assert accepts(valid) and accepts(f"{valid} [SSEP] {valid}") and accepts("NONE")
    for old, new in [(" and", ""), ("food", "wine"), ("crisp", "cris"), ("positive", "pos")]:
        assert not accepts(valid.replace(old, new))


def test_descriptions_follow_table_6():
    assert describe("OS#DESIGN_FEATURES") == "the operating system features"
    assert describe("HARD_DISC") == "the hard drive"


def test_labels_that_read_alike_are_refused():
    with pytest.raises(AcosError, match="both 'A' and 'a'"):
        Codec(
            create_format({"name": "spacy-acos.Nat.v1"}), Scheme({"A": "the a", "a": "the a"}, [])
        )
