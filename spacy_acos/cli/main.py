"""Turn reviews into structured opinions. Try: spacy-acos "The soup was cold." """

import os
import sys
import warnings
from argparse import ArgumentParser
from collections.abc import Sequence
from typing import Any, NoReturn

from ..errors import AcosError
from . import convert, evaluate, extract, report, show
from .options import tell

_COMMANDS: dict[str, Any] = {
    "show": show,
    "extract": extract,
    "report": report,
    "convert": convert,
    "evaluate": evaluate,
}
_FAILED, _INTERRUPTED = 2, 130


def run(argv: Sequence[str]) -> int:
    parser = ArgumentParser(prog="spacy-acos", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    if argv and argv[0] not in (*_COMMANDS, "-h", "--help"):
        argv = ["show", *argv]
    args = parser.parse_args(argv or ["--help"])
    try:
        return args.run(args)
    except AcosError as error:
        tell(f"Error: {error}")
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Python must not try to flush the rest.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        tell(
            f"Error: {error.strerror or error}" + (f": {error.filename}" if error.filename else "")
        )
    except KeyboardInterrupt:
        tell("Interrupted.")
        return _INTERRUPTED
    return _FAILED


def main() -> NoReturn:
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    sys.exit(run(sys.argv[1:]))
