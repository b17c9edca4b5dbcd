"""The fast engine against transformers, on a model whose targets end at many lengths."""

import random
from dataclasses import replace
from functools import cache

import pytest
import torch

from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.model.generation import Search
from spacy_acos.model.t5 import drafts, fast_engine
from spacy_acos.model.t5.decoding_steps import DecodingSteps
from spacy_acos.model.t5.encoding import encode_sources
from spacy_acos.model.t5.fast_engine import FastEngine
from spacy_acos.model.t5.graphs import Graphs
from spacy_acos.model.t5.reference_engine import ReferenceEngine
from spacy_acos.model.t5.weights import float_network

SEARCH = Search(beams=1, max_length=10, end_token=1, no_opinion_token=5)


@pytest.fixture(autouse=True)
def short_stages(monkeypatch):
    """Ten tokens then pass through three stages, as seventy really do."""
    monkeypatch.setattr(fast_engine, "_FIRST_STAGE", 4)


def random_sources(count, longest):
    rng = random.Random(0)
    lengths = [rng.randrange(2, longest) for _ in range(count)]
    return [[rng.randrange(3, 40) for _ in range(length)] + [1] for length in lengths]


@pytest.fixture(scope="module")
def sources():
    return random_sources(10, longest=8)


@cache
def random_t5(feed_forward, device, seed=8):
    """The seed is chosen so that some targets end early, and some never."""
    from transformers import T5Config, T5ForConditionalGeneration

    config = T5Config(
        vocab_size=40, d_model=64, d_kv=16, d_ff=96, num_layers=2, num_heads=4,
        decoder_start_token_id=0, feed_forward_proj=feed_forward,
    )  # fmt: skip
    model = T5ForConditionalGeneration(config).eval()
    # With tied weights, a random model only repeats its input.
    model.lm_head.weight = torch.nn.Parameter(torch.empty(40, 64))
    # Releases of transformers differ in the weights that they draw from one seed.
    generator = torch.Generator().manual_seed(seed)
    for name, parameter in sorted(model.named_parameters()):
        if parameter.dim() == 2:
            is_table = name.startswith(("shared", "lm_head")) or "relative" in name
            parameter.data.normal_(std=1 if is_table else 1 / 8, generator=generator)
    return model.to(device)


@pytest.fixture
def model(device):
    return random_t5("gated-gelu", device)


def fast(model, **options):
    return FastEngine(float_network(model, model.device, torch.float32), **options)


def tokens_of(generations):
    return [generation.best.tokens for generation in generations]


def assert_greedy_equals_the_reference(model, sources, search, token_budget):
    expected = ReferenceEngine(model).generate(sources, search)
    lengths = {len(tokens) for tokens in tokens_of(expected)}
    assert min(lengths) < fast_engine._FIRST_STAGE and max(lengths) == search.max_length
    assert len(lengths) > 3
    for static in (model.device.type == "cuda", True):
        found = fast(model, token_budget=token_budget, static=static).generate(sources, search)
        assert tokens_of(found) == tokens_of(expected)
        for ours, theirs in zip(found, expected, strict=True):
            assert ours.best.log_probs == pytest.approx(theirs.best.log_probs, abs=1e-3)
            assert ours.best.finished == theirs.best.finished
            assert ours.no_opinion_probability == pytest.approx(
                theirs.no_opinion_probability, abs=1e-4
            )


@pytest.mark.parametrize("feed_forward", ["relu", "gated-gelu"])
def test_greedy_equals_the_reference(feed_forward, device, sources):
    model = random_t5(feed_forward, device)
    assert_greedy_equals_the_reference(model, sources, SEARCH, 64)


@pytest.mark.slow
def test_long_targets_equal_the_reference(device, monkeypatch):
    monkeypatch.undo()
    model, search = random_t5("gated-gelu", device, seed=0), replace(SEARCH, max_length=70)
    assert_greedy_equals_the_reference(model, random_sources(12, longest=70), search, 512)


def test_distant_positions_have_the_references_bias(model):
    network = fast(model).network
    for side in ("encoder", "decoder"):
        expected = getattr(model, side).block[0].layer[0].SelfAttention.compute_bias(140, 140)
        found = network.position_bias(side, 140)
        visible = torch.tril if side == "decoder" else torch.clone
        torch.testing.assert_close(visible(found), visible(expected))


def test_steps_can_be_replayed(model, sources, monkeypatch):
    """As a CUDA graph does, run the step that was first seen for a key, on its own tensors."""
    expected = tokens_of(fast(model, static=False).generate(sources, SEARCH))
    monkeypatch.setattr(Graphs, "run", lambda self, key, step: self._graphs.setdefault(key, step)())
    engine = fast(model, token_budget=64, static=True)
    assert tokens_of(engine.generate(sources[:3], SEARCH)) == expected[:3]
    assert tokens_of(engine.generate(sources, SEARCH)) == expected


def test_beams_carry_the_models_own_probabilities(model, sources):
    search = replace(SEARCH, beams=3)
    found = fast(model, token_budget=128, static=True).generate(sources[:4], search)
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

    arguments = sources[:2], replace(SEARCH, max_length=6), [odd] * 2
    found = tokens_of(fast(model).generate(*arguments))
    assert found == tokens_of(ReferenceEngine(model).generate(*arguments))
    assert all(token % 2 for tokens in found for token in tokens)


def test_running_out_of_memory_halves_the_batch(model, sources, monkeypatch):
    expected, start = tokens_of(fast(model).generate(sources, SEARCH)), DecodingSteps.prefill

    def scarce(self, batch, *rest):
        if len(batch) > 2:
            raise torch.OutOfMemoryError
        return start(self, batch, *rest)

    monkeypatch.setattr(DecodingSteps, "prefill", scarce)
    engine = fast(model, token_budget=256)
    assert tokens_of(engine.generate(sources, SEARCH)) == expected
    assert engine.token_budget <= 32


def test_bf16_stays_close(tiny_t5, sources, device):
    model, search = Checkpoint(tiny_t5).load().to(device), replace(SEARCH, max_length=1)
    rough = FastEngine(float_network(model, device, torch.bfloat16)).generate(sources, search)
    exact = fast(model).generate(sources, search)
    assert [g.no_opinion_probability for g in rough] == pytest.approx(
        [g.no_opinion_probability for g in exact], rel=0.15
    )


@pytest.mark.parametrize("quality", ["right", "flawed", "random", "empty"])
def test_whatever_the_draft_the_target_is_t5s_own(sources, quality, monkeypatch):
    monkeypatch.setattr(drafts, "_JOINING_TOKENS", 20)
    monkeypatch.setattr(drafts, "_FEWEST_ROWS", 2)
    network = float_network(random_t5("relu", "cpu"), torch.device("cpu"), torch.float32)
    search, rng = replace(SEARCH, shortlist=tuple(range(1, 30))), random.Random(0)
    expected = FastEngine(network).generate(sources, search)

    def draft(i):
        right = expected[i].best.tokens
        flawed = [*right[:2], 39, *right[2:5], *right[6:]]
        guesses = {"right": right, "flawed": flawed, "random": rng.choices(range(40), k=30)}
        return guesses.get(quality, [])

    checker = drafts.DraftChecker(network, search)
    passes, check = [], checker._check
    monkeypatch.setattr(checker, "_check", lambda rows: (passes.extend(rows), check(rows)))
    drafted = zip(
        sources, encode_sources(network, sources), map(draft, range(len(sources))), strict=True
    )
    found = checker.generate([drafts.Drafted(*x) for x in drafted])
    for ours, theirs in zip(found, expected, strict=True):
        assert (ours.best.tokens, ours.best.finished) == (theirs.best.tokens, theirs.best.finished)
        assert ours.best.log_probs == pytest.approx(theirs.best.log_probs, abs=1e-3)
        assert ours.no_opinion_probability == pytest.approx(theirs.no_opinion_probability, abs=1e-3)
    assert (len(passes) == len(sources)) == (quality == "right")


def test_a_target_that_repeats_itself_is_its_own_draft():
    row = drafts._Row(0, [], torch.empty(0), [], torch.empty(0))
    for token in [9, 2, 3, 4, 5, 6, 2, 3, 4]:
        row.add(token, 0.0)
    search = replace(SEARCH, max_length=18)
    assert row.guess(search) == []
    row.add(5, 0.0)
    assert row.guess(search) == [6, 2, 3, 4, 5, 6, 2]
