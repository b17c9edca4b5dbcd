"""Turn reviews into structured opinions. Try: spacy-acos "The soup was cold." """

import sys
import traceback
import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any, NoReturn

from .. import __version__
from ..errors import AcosError
from . import convert, download, evaluate, extract, report, show, train
from .options import log
from .streams import lasting_streams, prepare_streams

_COMMANDS: dict[str, Any] = {
    "show": show,
    "extract": extract,
    "report": report,
    "convert": convert,
    "train": train,
    "evaluate": evaluate,
    "download": download,
}
_FAILED, _CRASHED, _INTERRUPTED = 2, 3, 130


def run(argv: Sequence[str]) -> int:
    parser = ArgumentParser(prog="spacy-acos", description=__doc__)
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, module in _COMMANDS.items():
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    if argv and argv[0] not in (*_COMMANDS, "-h", "--help", "--version"):
        argv = ["show", *argv]
    args = parser.parse_args(argv or ["--help"])
    with lasting_streams():
        return _run_command(args)


def _run_command(args: Namespace) -> int:
    try:
        try:
            return args.run(args)
        finally:
            sys.stdout.flush()
    except AcosError as error:
        log(f"Error: {error}")
    except OSError as error:
        log(f"Error: {error.strerror or error}" + (f": {error.filename}" if error.filename else ""))
    except MemoryError:
        log("Error: There is not enough memory.")
    except KeyboardInterrupt:
        log("Interrupted.")
        return _INTERRUPTED
    except Exception:
        # Python would exit with 1, which here means that the work is done.
        log(f"{traceback.format_exc()}spacy-acos crashed, and its work is not finished.")
        return _CRASHED
    return _FAILED


def main() -> NoReturn:
    prepare_streams()
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    sys.exit(run(sys.argv[1:]))
