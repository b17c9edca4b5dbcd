"""Keeping torch usable in a forked process."""

import os
from functools import cache

import torch


@cache
def use_one_thread_after_fork() -> None:
    """OpenMP's threads do not survive a fork, and a child that waits for them hangs."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=lambda: torch.set_num_threads(1))
