"""What every trainer has: gradients, AdamW's step, and the state to resume from."""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Any

import torch
from torch.nn import Parameter
from torch.nn.utils import clip_grad_norm_


class Stepper:
    """Owns the weights while they change."""

    weights: Any

    def __init__(self, by_rate: Mapping[float, Sequence[Parameter]], device: torch.device) -> None:
        """`by_rate` has the parameters that learn at each share of the learning rate."""
        self._device, self._rates = device, list(by_rate)
        self._parameters = [parameter for group in by_rate.values() for parameter in group]
        self._gradients = [torch.zeros_like(parameter) for parameter in self._parameters]
        for parameter, gradient in zip(self._parameters, self._gradients, strict=True):
            parameter.grad = gradient
        self._optimizer = torch.optim.AdamW([{"params": x} for x in by_rate.values()], fused=True)
        self._accumulated = 0

    def accumulate(self, examples: Sequence[Any], dropout: float) -> dict[str, float]:
        """Add the batch's gradient, and give its losses."""
        raise NotImplementedError

    def _train_with(self, dropout: float) -> None:
        for module in self.weights.train().modules():
            if isinstance(module, torch.nn.Dropout):
                module.p = dropout

    def step(self, *, learn_rate: float, grad_clip: float, **adam_settings: Any) -> None:
        if not self._accumulated:
            return
        for gradient in self._gradients if self._accumulated > 1 else ():
            gradient /= self._accumulated
        clip_grad_norm_(self._parameters, grad_clip or inf)
        for group, share in zip(self._optimizer.param_groups, self._rates, strict=True):
            group.update(lr=share * learn_rate, **adam_settings)
        self._optimizer.step()
        self._optimizer.zero_grad(set_to_none=False)
        self._accumulated = 0

    def state(self) -> dict[str, Any]:
        """All that a later step depends on, between two steps."""
        on_gpu = self._device.type == "cuda"
        return {
            "parameters": [parameter.detach() for parameter in self._parameters],
            "optimizer": self._optimizer.state_dict(),
            "random": torch.get_rng_state(),
            "gpu_random": torch.cuda.get_rng_state(self._device) if on_gpu else None,
        }

    @torch.no_grad()
    def load_state(self, state: dict[str, Any]) -> None:
        for parameter, stored in zip(self._parameters, state["parameters"], strict=True):
            parameter.copy_(stored)
        self._optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"])
        if self._device.type == "cuda" and state["gpu_random"] is not None:
            torch.cuda.set_rng_state(state["gpu_random"], self._device)
