"""Which device the component runs on."""

from contextvars import ContextVar

import torch
from thinc.api import CupyOps, Ops, get_current_ops
from thinc.backends import context_ops

from ..errors import AcosError

# Thinc calls require_cpu() itself on first use, and keeps no record of who called. This module
# loads before that, so any ops but the ones made here are the user's choice.
_default_ops: ContextVar[Ops | None] = ContextVar("default_ops")
_default_ops.set(get_current_ops() if context_ops.get() is None else None)


def choose_device(setting: str) -> torch.device:
    if setting == "auto":
        ops = get_current_ops()
        cpu_required = not isinstance(ops, CupyOps) and ops is not _default_ops.get(ops)
        setting = "cuda" if torch.cuda.is_available() and not cpu_required else "cpu"
    kind, _, index = setting.partition(":")
    if kind not in ("cpu", "cuda") or (index and not index.isdigit()):
        raise AcosError(f'device must be "auto", "cpu", "cuda" or "cuda:N", not {setting!r}.')
    if kind == "cuda" and not torch.cuda.is_available():
        raise AcosError(f'device is {setting!r}, but torch sees no GPU. Use "auto" or "cpu".')
    if kind == "cuda" and torch.cuda._is_in_bad_fork():
        raise AcosError('A forked process cannot use the GPU. Use n_process=1, or device="cpu".')
    return torch.device(setting)
