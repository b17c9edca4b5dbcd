import math
import random

import pytest
import torch

from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.training.contrastive import ContrastiveHeads, characteristics, contrastive_loss
from spacy_acos.training.hyperparameters import TrainingSettings
from spacy_acos.training.objective import Objective
from spacy_acos.training.packing import TokenizedExample, pack
from spacy_acos.training.trainer import Trainer

CPU = torch.device("cpu")


@pytest.fixture
def examples():
    rng = random.Random(0)

    def tokens():
        return [rng.randrange(3, 200) for _ in range(rng.randrange(2, 40))] + [1]

    return [TokenizedExample(tokens(), tokens(), (i % 3, i % 2, i % 4)) for i in range(11)]


def trainer(folder, device, rank, static=None):
    return Trainer(Checkpoint(folder), device, TrainingSettings(lora_rank=rank), static=static)


def test_the_loss_is_equation_1():
    torch.manual_seed(0)
    vectors, classes, tau = torch.randn(8, 5), [0, 1, 2, 0, 0, 1, 2, 0], 0.25

    def kernel(i, j):
        return math.exp(torch.cosine_similarity(vectors[i], vectors[j], dim=0).item() / tau)

    losses = []
    for i in range(8):
        others = [b for b in range(8) if b != i]
        positives = [p for p in others if classes[p] == classes[i]]
        logs = [math.log(kernel(i, p) / sum(kernel(i, b) for b in others)) for p in positives]
        losses.append(-sum(logs) / len(positives))
    expected = pytest.approx(sum(losses) / 8, rel=1e-5)
    assert contrastive_loss(vectors, torch.tensor(classes), tau).item() == expected
    padded = torch.cat([vectors, torch.randn(3, 5)]), torch.tensor([*classes, -1, -1, -1])
    assert contrastive_loss(*padded, tau).item() == expected


def test_characteristics():
    said, implied = (
        CharQuad((0, 1), "A", (2, 3), "positive"),
        CharQuad(None, "A", (2, 3), "negative"),
    )
    assert characteristics([said]) == ("positive", "explicit", "explicit")
    assert characteristics([said, implied]) == ("mixed", "mixed", "explicit")
    assert characteristics([]) == ("no opinion",) * 3


@pytest.mark.parametrize("which", [1, 2, 3])
def test_each_contrastive_gradient_reaches_the_encoder_alone(tiny_t5, examples, which):
    model = Checkpoint(tiny_t5).load()
    objective = Objective(model, ContrastiveHeads(64, 0.25), torch.float32, fuse=False)
    encoder, decoder = (
        s.block[0].layer[0].SelfAttention.q.weight for s in (model.encoder, model.decoder)
    )
    objective(pack(examples, 4, 0), 0.0)[which].backward()
    assert encoder.grad.abs().sum() > 0
    assert decoder.grad is None or not decoder.grad.any()


@pytest.mark.parametrize("rank", [0, 4])
@pytest.mark.parametrize("fuse", [False, True])
def test_packed_rows_give_transformers_loss_and_gradients(tiny_t5, examples, rank, fuse):
    model = trainer(tiny_t5, CPU, rank).t5.eval()
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    for parameter in parameters:
        parameter.data += 0.01 * torch.randn_like(parameter)
    expected = sum(
        model(input_ids=torch.tensor([source]), labels=torch.tensor([target])).loss * len(target)
        for source, target, _ in examples
    ) / sum(len(example.target) for example in examples)
    objective = Objective(model, ContrastiveHeads(64, 0.25), torch.float32, fuse=fuse)
    found = objective(pack(examples, 4, 0, multiple=32 if fuse else 1), 0.0)[0]
    assert found.item() == pytest.approx(expected.item(), rel=1e-5)
    gradients = (torch.autograd.grad(loss, parameters) for loss in (found, expected))
    torch.testing.assert_close(*gradients, atol=1e-4, rtol=1e-3)


@pytest.mark.parametrize(("dtype", "tolerance"), [(torch.float32, 1e-5), (torch.bfloat16, 0.02)])
def test_leaving_out_the_padding_changes_no_loss(tiny_t5, examples, dtype, tolerance):
    model, heads = Checkpoint(tiny_t5).load(), ContrastiveHeads(64, 0.25).eval()
    batch, losses = pack(examples, 4, 0, multiple=8), []
    for keeps_padding in (True, False):
        torch.manual_seed(0)
        losses.append(Objective(model, heads, dtype, fuse=keeps_padding)(batch, 0.0))
    torch.testing.assert_close(*losses, atol=0, rtol=tolerance)


@pytest.mark.parametrize("rank", [0, 8])
@pytest.mark.parametrize("static", [False, True])
def test_steps_lower_the_loss(tiny_t5, examples, device, rank, static):
    torch.manual_seed(0)
    learner, losses = trainer(tiny_t5, device, rank, static), []
    for step in range(16):
        losses.append(learner.accumulate(examples[step % 2 :: 2] if step % 3 else examples, 0.1))
        learner.step(learn_rate=0.01, grad_clip=1.0, weight_decay=0.0)
    assert losses[-1]["generation"] < losses[1]["generation"] - 0.3
    assert all(math.isfinite(loss) and loss > 0 for loss in losses[-1].values())


def test_the_cpus_short_cuts_learn_and_leave_frozen_layers_alone(tiny_t5, examples, monkeypatch):
    monkeypatch.setattr("spacy_acos.training.trainer.cpu_has", lambda instructions: True)
    settings = TrainingSettings(frozen_layers=1, cpu_bf16=True)
    learner, losses = Trainer(Checkpoint(tiny_t5), CPU, settings, shortlist=[1, 5]), []
    for _ in range(6):
        losses.append(learner.accumulate(examples[:4], 0.0)["generation"])
        learner.step(learn_rate=0.01, grad_clip=1.0)
    assert losses[-1] < losses[0] - 0.3
    adapters = [block.layer[0].SelfAttention.q.lora_B for block in learner.t5.encoder.block]
    assert [bool(adapter["default"].weight.any()) for adapter in adapters] == [False, True]


def test_a_short_output_layer_scores_the_batchs_tokens_alone(tiny_t5, monkeypatch):
    monkeypatch.setattr("spacy_acos.training.objective._COMMON_TOKENS", 0)
    model, heads = Checkpoint(tiny_t5).load().eval(), ContrastiveHeads(64, 0.25)
    source, target = [7, 9, 1], [9, 5, 1]
    logits = model(input_ids=torch.tensor([source]), labels=torch.tensor([target])).logits[0]
    expected = torch.nn.functional.cross_entropy(logits[:, [9, 5, 1, 7, 3]], torch.arange(3))
    batch = pack([TokenizedExample(source, target, (0, 0, 0))], 1, 0)
    found = Objective(model, heads, torch.float32, fuse=False, shortlist=[3, 5])(batch, 0.0)[0]
    assert found.item() == pytest.approx(expected.item(), rel=1e-5)
