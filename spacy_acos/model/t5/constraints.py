"""Tests of which tokens may come next."""

from collections.abc import Sequence
from functools import cache

from ...formats.grammar import Grammar, GrammarState
from ..generation import Constraint
from .tokenizer import Tokenizer


def token_constraint(grammar: Grammar, tokenizer: Tokenizer, *, needs_quad: bool) -> Constraint:
    """`needs_quad` also bars the first letters of the empty target, which lead nowhere else."""

    def text(token: int, is_first: bool) -> str:
        piece = tokenizer.piece(token)
        return piece.removeprefix(" ") if is_first else piece

    @cache
    def state_after(tokens: tuple[int, ...]) -> GrammarState:
        if not tokens:
            return grammar.start_of_quad if needs_quad else grammar.start
        return grammar.advance(state_after(tokens[:-1]), text(tokens[-1], len(tokens) == 1))

    def allowed(tokens: Sequence[int], candidates: Sequence[int]) -> list[bool]:
        state = state_after(tuple(tokens))
        return [
            grammar.is_complete(state)
            if token == tokenizer.end
            else bool(tokenizer.piece(token) and grammar.advance(state, text(token, not tokens)))
            for token in candidates
        ]

    return allowed


def not_starting_with(token: int, also: Constraint | None = None) -> Constraint:
    def allowed(tokens: Sequence[int], candidates: Sequence[int]) -> list[bool]:
        verdicts = also(tokens, candidates) if also else [True] * len(candidates)
        if tokens:
            return verdicts
        return [ok and other != token for ok, other in zip(verdicts, candidates, strict=True)]

    return allowed
