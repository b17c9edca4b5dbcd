import pytest
import torch

from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.model.generation import Hypothesis
from spacy_acos.model.pointer import search as searching
from spacy_acos.model.pointer.choices import Labels, read_choices, write_choices
from spacy_acos.model.pointer.decoder import PointerDecoder
from spacy_acos.model.pointer.search import search
from spacy_acos.text.normalize import normalize

LABELS = Labels(
    {"cafe": {"FOOD": "the food", "STAFF": "the staff"}, "bikes": {"SEAT": "the seat"}},
    ["negative", "positive"],
)
PASSAGE = normalize("The pea soup was not warm, so never again.")
QUADS = [
    CharQuad((4, 12), "FOOD", (17, 25), "negative"),
    CharQuad(None, "FOOD", (30, 41), "negative"),
    CharQuad(None, "STAFF", None, "positive"),
]


@pytest.fixture(scope="module")
def vectors():
    generator = torch.Generator().manual_seed(0)
    return [torch.randn(length, 8, generator=generator) for length in (12, 2, 7)]


@pytest.fixture
def untrained():
    torch.manual_seed(0)
    return PointerDecoder(LABELS, 8, 32).eval().requires_grad_(False)


def read(choices, whole_terms=False):
    hypothesis = Hypothesis(choices, [0.0] * len(choices), True)
    return read_choices(hypothesis, PASSAGE, LABELS, whole_terms=whole_terms)


def test_choices_give_their_quads_back_in_the_order_of_the_text():
    assert read(write_choices(QUADS[::-1] * 2, PASSAGE, "cafe", LABELS)) == QUADS
    assert read(write_choices([], PASSAGE, "cafe", LABELS)) == []


def test_an_opinion_gets_its_negator():
    choices = write_choices([QUADS[0]._replace(opinion=(21, 25))], PASSAGE, "cafe", LABELS)
    assert read(choices, whole_terms=True) == QUADS[:1]


@pytest.mark.parametrize("beams", [1, 4])
def test_any_weights_give_whole_spans_and_the_domains_labels_in_any_batch(
    untrained, vectors, beams, monkeypatch
):
    monkeypatch.setattr(searching, "MOST_QUADS", 2)
    domains = ["cafe", "bikes", "bikes"]
    together = search(untrained, vectors, domains, beams)
    for generation, words, domain in zip(together, vectors, domains, strict=True):
        (alone,) = search(untrained, [words], [domain], beams)
        assert [x.tokens for x in alone.hypotheses] == [x.tokens for x in generation.hypotheses]
        assert alone.best.log_probs == pytest.approx(generation.best.log_probs, abs=1e-5)
        for tokens, _, _ in generation.hypotheses:
            _, *edges, category, _ = tokens[:7]
            assert LABELS.categories[category][0] == domain
            for start, end in (edges[:2], edges[2:]):
                assert start == end == 0 or 0 < start <= end < len(words)
