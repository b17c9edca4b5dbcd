"""What `spacy.require_cpu()` or `spacy.require_gpu()` last asked for, in any thread.

Thinc's current ops cannot say. They belong to one thread, and thinc calls `require_cpu()` itself
when a thread first needs them. So this module, which spaCy's entry point loads before any
pipeline is made, notes the calls that come from elsewhere.
"""

import gc
import sys
from dataclasses import dataclass
from functools import wraps

import thinc.backends
from thinc.api import Model, Ops


@dataclass
class Requirement:
    # "cpu", "cuda" or "cuda:N". None where nothing was asked for.
    device: str | None = None
    # Whether it is a guess, from what was left of calls before this module was imported.
    is_uncertain: bool = False


def _earlier_requirement() -> Requirement:
    """Of calls before this import, only the ops are left."""
    ops = thinc.backends.context_ops.get()
    if ops is None:
        return Requirement()
    if ops.device_type == "gpu":
        return Requirement("cuda")
    # Making one of these sets the same ops that require_cpu() does.
    kinds = map(type, gc.get_objects())
    if any(kind is Model or kind.__name__ == "Vocab" for kind in kinds):
        return Requirement(is_uncertain=True)
    return Requirement("cpu", is_uncertain=True)


def _note_later_requirements() -> None:
    """Both functions look up `set_current_ops` at each call, however they were imported."""
    set_current_ops = thinc.backends.set_current_ops

    @wraps(set_current_ops)
    def set_and_note(ops: Ops) -> None:
        set_current_ops(ops)
        caller = sys._getframe(1)
        is_thincs_default = caller.f_back and caller.f_back.f_code.co_name == "get_current_ops"
        if caller.f_code.co_name == "require_gpu":
            requirement.device = f"cuda:{caller.f_locals['gpu_id']}"
        elif caller.f_code.co_name == "require_cpu" and not is_thincs_default:
            requirement.device = "cpu"
        else:
            return
        requirement.is_uncertain = False

    thinc.backends.set_current_ops = set_and_note


requirement = _earlier_requirement()
_note_later_requirements()
