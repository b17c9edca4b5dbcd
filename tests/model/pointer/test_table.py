import pytest
import torch

from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.model.pointer import storing
from spacy_acos.model.pointer.choices import Labels, write_choices
from spacy_acos.model.pointer.fast import FastNetwork
from spacy_acos.model.pointer.table import QuadTable
from spacy_acos.model.pointer.tabling import tabled

from .test_fast_network import SPEC, HashedWords, requests

LABELLED = {
    "Soup, fried rice and tea were cold.": [
        CharQuad(aspect, "FOOD", (30, 34), "negative") for aspect in ((0, 4), (6, 16), (21, 24))
    ],
    "Delicious.": [CharQuad(None, "FOOD", (0, 9), "positive")],
    "We finished every bite.": [CharQuad(None, "FOOD", None, "positive")],
    "We came at noon.": [],
}


@pytest.fixture
def network():
    network = FastNetwork(HashedWords(), Labels.of(SPEC), 16, 24, 1)
    network.tables.append(QuadTable(network.decoder.labels, 16))
    return network


def loss_of(network, labelled):
    sentences = [network.sentence(*requests(text)) for text in labelled]
    choices = [
        write_choices(quads, sentence.passage, "cafe", network.decoder.labels)
        for sentence, quads in zip(sentences, labelled.values(), strict=True)
    ]
    return network.tables[0].loss(network.lone_vectors(sentences), ["cafe"] * len(choices), choices)


def read(network, *texts):
    return tabled(network, [request for text in texts for request in requests(text)], True)


def test_it_learns_lists_implicit_terms_and_silence_and_is_stored(network, tmp_path, device):
    optimizer = torch.optim.Adam(network.to(device).tables.parameters(), 0.002)
    for _ in range(60):
        optimizer.zero_grad()
        loss_of(network, LABELLED).backward()
        optimizer.step()
    storing.save_fast(network, tmp_path / "pointer")
    stored = storing.load_fast(tmp_path / "pointer", HashedWords()).to(device)
    for found, quads in zip(read(stored, *LABELLED), LABELLED.values(), strict=True):
        assert {x[:4] for x in found.target.quads if x.score > 0.5} == {x[:4] for x in quads}
        assert (found.no_opinion_probability > 0.5) == (not quads)


def test_a_sentence_is_read_the_same_beside_a_longer_one(network):
    (alone,), (beside, _) = (
        read(network, "Cold soup.", *others) for others in ([], ["very " * 60 + "long."])
    )
    scores = [{quad[:4]: quad.score for quad in x.target.quads} for x in (alone, beside)]
    assert scores[0]
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)
    assert alone.no_opinion_probability == pytest.approx(beside.no_opinion_probability, abs=1e-4)


@pytest.mark.parametrize("quads", [[], [CharQuad(None, None, (0, 59), "positive")]])
def test_a_batch_with_no_quad_that_fits_the_table_still_has_a_loss(network, quads):
    assert 0 < loss_of(network, {"good " * 12: quads}) < 1e4
