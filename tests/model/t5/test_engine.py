"""The fast engine against transformers, on a model whose targets end at many lengths."""

import random
from dataclasses import replace

import pytest
import torch

from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.model.generation import Search
from spacy_acos.model.t5.fast_engine import FastEngine
from spacy_acos.model.t5.graphs import Graphs
from spacy_acos.model.t5.reference_engine import ReferenceEngine
from spacy_acos.model.t5.stepper import Stepper
from spacy_acos.model.t5.weights import float_network

SEARCH = Search(beams=1, max_length=70, end_token=1, no_opinion_token=5)


@pytest.fixture(scope="module")
def sources():
    rng = random.Random(0)
    return [[rng.randrange(3, 40) for _ in range(rng.randrange(2, 70))] + [1] for _ in range(24)]


@pytest.fixture(params=["relu", "gated-gelu"])
def model(request, device):
    from transformers import T5Config, T5ForConditionalGeneration

    torch.manual_seed(3)
    config = T5Config(
        vocab_size=40, d_model=64, d_kv=16, d_ff=96, num_layers=2, num_heads=4,
        decoder_start_token_id=0, feed_forward_proj=request.param,
    )  # fmt: skip
    model = T5ForConditionalGeneration(config).eval()
    # With tied weights, a random model only repeats its input.
    model.lm_head.weight = torch.nn.Parameter(torch.randn(40, 64))
    model.lm_head.weight.data[1] *= 1.6
    for name, parameter in model.named_parameters():
        if "relative" in name or name.endswith(".q.weight"):
            parameter.data *= 6
    return model.to(device)


def fast(model, **options):
    return FastEngine(float_network(model, model.device, torch.float32), **options)


def tokens_of(generations):
    return [generation.best.tokens for generation in generations]


@pytest.mark.parametrize("static", [False, True])
def test_greedy_equals_the_reference(model, sources, static):
    expected = ReferenceEngine(model).generate(sources, SEARCH)
    lengths = {len(tokens) for tokens in tokens_of(expected)}
    assert min(lengths) < 32 and max(lengths) == 70 and len(lengths) > 3
    engine = fast(model, token_budget=512, static=static or model.device.type == "cuda")
    for _ in range(2):
        found = engine.generate(sources, SEARCH)
        assert tokens_of(found) == tokens_of(expected)
    for ours, theirs in zip(found, expected, strict=True):
        assert ours.best.log_probs == pytest.approx(theirs.best.log_probs, abs=1e-3)
        assert ours.best.finished == theirs.best.finished
        assert ours.no_opinion_probability == pytest.approx(theirs.no_opinion_probability, abs=1e-4)


def test_steps_can_be_replayed(model, sources, monkeypatch):
    """As a CUDA graph does, run the step that was first seen for a key, on its own tensors."""
    expected = tokens_of(fast(model, static=False).generate(sources, SEARCH))
    monkeypatch.setattr(Graphs, "run", lambda self, key, step: self._graphs.setdefault(key, step)())
    engine = fast(model, token_budget=512, static=True)
    assert tokens_of(engine.generate(sources[:3], SEARCH)) == expected[:3]
    assert tokens_of(engine.generate(sources, SEARCH)) == expected


def test_beams_carry_the_models_own_probabilities(model, sources):
    search = replace(SEARCH, beams=3, max_length=40)
    found = fast(model, token_budget=1024, static=True).generate(sources[:8], search)
    for source, generation in zip(sources, found, strict=False):
        assert len({tuple(h.tokens) for h in generation.hypotheses}) == len(generation.hypotheses)
        for tokens, log_probs, _ in generation.hypotheses:
            inputs, labels = (torch.tensor([ids], device=model.device) for ids in (source, tokens))
            loss = model(input_ids=inputs, labels=labels).loss.item()
            assert sum(log_probs) == pytest.approx(-loss * len(tokens), abs=1e-2)


def test_a_shortlist_allows_itself_and_the_source(model, sources):
    engine, shortlist = fast(model), (1, 5, 6)
    found = engine.generate(sources, replace(SEARCH, shortlist=shortlist))
    for source, tokens in zip(sources, tokens_of(found), strict=True):
        assert set(tokens) <= {*source, *shortlist}
    whole = engine.generate(sources, replace(SEARCH, shortlist=tuple(range(40))))
    free = engine.generate(sources, SEARCH)
    assert [g.no_opinion_probability for g in whole] == pytest.approx(
        [g.no_opinion_probability for g in free], abs=1e-4
    )
    assert tokens_of(whole) == tokens_of(free)


def test_constraints_equal_the_reference(model, sources):
    def odd(tokens, candidates):
        return [token % 2 == 1 for token in candidates]

    arguments = sources[:4], replace(SEARCH, max_length=12), [odd] * 4
    found = tokens_of(fast(model).generate(*arguments))
    assert found == tokens_of(ReferenceEngine(model).generate(*arguments))
    assert all(token % 2 for tokens in found for token in tokens)


def test_running_out_of_memory_halves_the_batch(model, sources, monkeypatch):
    expected, start = tokens_of(fast(model).generate(sources, SEARCH)), Stepper.prefill

    def scarce(self, batch, *rest):
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        return start(self, batch, *rest)

    monkeypatch.setattr(Stepper, "prefill", scarce)
    engine = fast(model, token_budget=4096)
    assert tokens_of(engine.generate(sources, SEARCH)) == expected
    assert engine.token_budget < 256


def test_bf16_stays_close(tiny_t5, sources, device):
    model, search = Checkpoint(tiny_t5).load().to(device), replace(SEARCH, max_length=1)
    rough = FastEngine(float_network(model, device, torch.bfloat16)).generate(sources, search)
    exact = fast(model).generate(sources, search)
    assert [g.no_opinion_probability for g in rough] == pytest.approx(
        [g.no_opinion_probability for g in exact], rel=0.15
    )
