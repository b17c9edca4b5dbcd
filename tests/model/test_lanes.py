import threading
from itertools import count

import pytest
import torch

from spacy_acos.model.lanes import read_in_lanes
from spacy_acos.pipeline.loading import load_pipeline

CPU = torch.device("cpu")
SOURCES = [[0] * (i % 7 + 1) for i in range(40)]


@pytest.mark.parametrize(
    ("threads", "size", "shares"), [(1, 40, [1]), (2, 40, [1, 1]), (5, 40, [2, 3]), (2, 3, [2])]
)
def test_the_lanes_share_the_threads_and_give_them_back(set_threads, threads, size, shares):
    def read(order):
        seen.append(torch.get_num_threads())
        assert [len(SOURCES[i]) for i in order] == sorted(len(SOURCES[i]) for i in order)
        return ((i, f"result {i}") for i in order)

    seen = []
    set_threads(threads)
    assert read_in_lanes(read, SOURCES[:size], CPU) == [f"result {i}" for i in range(size)]
    assert (sorted(seen), torch.get_num_threads()) == (shares, threads)


def test_an_error_in_the_other_lane_reaches_the_caller(set_threads):
    def read(order):
        if threading.get_ident() != caller:
            raise ValueError("other lane")
        return ((i, None) for i in order)

    caller = threading.get_ident()
    set_threads(2)
    with pytest.raises(ValueError, match="other lane"):
        read_in_lanes(read, SOURCES, CPU)
    assert torch.get_num_threads() == 2


def test_an_interruption_stops_the_other_lane(set_threads):
    def read(order):
        if threading.get_ident() == caller:
            raise KeyboardInterrupt
        return ((order[0], None) for _ in count())

    caller = threading.get_ident()
    set_threads(2)
    with pytest.raises(KeyboardInterrupt):
        read_in_lanes(read, SOURCES, CPU)
    assert torch.get_num_threads() == 2


@pytest.mark.parametrize(
    ("model", "decoding"), [("bundled", "greedy"), ("fast", "greedy"), ("fast", "beam")]
)
@pytest.mark.slow
def test_a_batch_in_two_lanes_gives_what_each_text_gives_alone(set_threads, model, decoding):
    def found(doc):
        return [
            quad.to_dict() | {"score": pytest.approx(quad.score, abs=1e-3)} for quad in doc._.quads
        ]

    nlp = load_pipeline(model, domain="general", decoding=decoding)
    endings = ["great.", "slow, and the staff were rude.", "cheap, the app is easy and I love it."]
    things = ["delivery", "repair", "checkout", "refund", "train", "upgrade"]
    texts = [f"The {thing} was {ending}" for thing in things for ending in endings]
    set_threads(1)
    alone = [found(nlp(text)) for text in texts]
    assert all(alone)
    assert len(set(map(len, alone))) > 1
    set_threads(2)
    assert [[quad.to_dict() for quad in doc._.quads] for doc in nlp.pipe(texts)] == alone
