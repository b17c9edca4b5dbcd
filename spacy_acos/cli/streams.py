"""Standard output and error that let a run go on when nobody reads them any more."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast


class _Unheard:
    """A stream that drops its text once writing has failed with one of `errors`."""

    def __init__(self, stream: TextIO, errors: type[OSError]) -> None:
        self._stream, self._errors = stream, errors

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._guarded():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._guarded():
            self._stream.flush()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # Python flushes what is left as it exits, and would then change the exit code.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if not isinstance(error, self._errors):
                raise


@contextmanager
def lasting_streams() -> Iterator[None]:
    """A full disk under standard output is still an error, since results may go there."""
    with (
        redirect_stderr(cast(TextIO, _Unheard(sys.stderr, OSError))),
        redirect_stdout(cast(TextIO, _Unheard(sys.stdout, BrokenPipeError))),
    ):
        yield


def prepare_streams() -> None:
    """For a process of our own. Python has None for a stream that was closed at the start."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    # A console that lacks a character shows its escape.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
