"""The plain engine, which the fast one is tested against: transformers' `generate` in fp32."""

from collections.abc import Sequence
from typing import Any

import torch
from torch.nn.utils.rnn import pad_sequence

from ..generation import Constraint, Generation, Hypothesis, Search


class ReferenceEngine:
    """Reads one source at a time, over the whole vocabulary."""

    def __init__(self, model: Any) -> None:
        self._model = model.eval()

    @torch.inference_mode()
    def generate(
        self,
        sources: Sequence[Sequence[int]],
        search: Search,
        constraints: Sequence[Constraint] | None = None,
    ) -> list[Generation]:
        return [
            self._generate(source, search, constraints[i] if constraints else None)
            for i, source in enumerate(sources)
        ]

    def _generate(
        self, source: Sequence[int], search: Search, constraint: Constraint | None
    ) -> Generation:
        model, end = self._model, search.end_token
        inputs = torch.tensor([source], device=model.device)
        vocabulary = range(model.config.vocab_size)

        def allowed(_: int, tokens: torch.Tensor) -> list[int]:
            assert constraint is not None
            verdicts = constraint(tokens[1:].tolist(), vocabulary)
            return [token for token in vocabulary if verdicts[token]] or [end]

        sequences = model.generate(
            input_ids=inputs,
            do_sample=False,
            num_beams=search.beams,
            num_return_sequences=search.beams,
            max_new_tokens=search.max_length,
            prefix_allowed_tokens_fn=allowed if constraint else None,
        )[:, 1:].tolist()
        targets = [
            tokens[: tokens.index(end) + 1] if end in tokens else tokens for tokens in sequences
        ]
        labels = pad_sequence([torch.tensor(tokens) for tokens in targets], batch_first=True)
        labels = labels.to(model.device)
        logits = model(input_ids=inputs.expand(len(targets), -1), labels=labels).logits
        log_probs = logits.log_softmax(-1)
        chosen = log_probs.gather(2, labels[..., None])[..., 0].tolist()
        hypotheses = [
            Hypothesis(tokens, row[: len(tokens)], tokens[-1] == end)
            for tokens, row in zip(targets, chosen, strict=True)
        ]
        return Generation(hypotheses, log_probs[0, 0, search.no_opinion_token].exp().item())
