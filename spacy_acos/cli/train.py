"""Train a model on your own labelled reviews."""

import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..corpus.conversion import load_labelled
from ..corpus.record import quads_of
from ..corpus.statistics import statistics
from ..errors import counted
from ..training.split import DEFAULT_DOMAIN
from .convert import add_read_options, read_options
from .options import add_overwrite_option, format_table, log

if TYPE_CHECKING:
    from ..training.run import Outcome

_OPTIONS = ("output", "domain", "model", "device", "epochs", "seed", "skip_bad")
# Fewer dev texts than this, and a score is little more than a hint.
_FEW_DEV_TEXTS = 100


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="as for `convert`")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the pipeline's folder")
    parser.add_argument("--domain", help=f"a name for your categories (default: {DEFAULT_DOMAIN})")
    parser.add_argument("--dev", type=Path, help="labels to score on (default: a fifth of FILE)")
    parser.add_argument(
        "--model", help="where training starts (default: bundled for English, and else small)"
    )
    parser.add_argument("--epochs", type=_positive, help="default: by the data's size")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", default="auto", help="auto, cpu, cuda or cuda:N")
    add_read_options(parser)
    add_overwrite_option(parser)


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def run(args: Namespace) -> int:
    # Here, since SciPy's optimisers would slow the start of every other command.
    from ..training.run import FineTuning, check_model_output

    paths = [*args.files, *filter(None, [args.dev])]
    inputs = [*paths, *filter(None, [args.categories])]
    check_model_output(args.output, inputs, overwrite=args.overwrite)
    # Whether a quad needs a category depends on the model, which may depend on the labels.
    options = replace(read_options(args), optional_category=True)
    files = load_labelled(paths, options, log=log, skip_bad=args.skip_bad)
    dev = files.pop() if args.dev else None
    labelled = [record for records in files for record in records]
    log(format_table(statistics(labelled).items()))
    fine_tuning = FineTuning(log=log, **{name: getattr(args, name) for name in _OPTIONS})
    try:
        outcome = fine_tuning.run(labelled, dev)
    except KeyboardInterrupt:
        log("Run the same command again to go on. Training is saved every two minutes.")
        raise
    _print_outcome(outcome)
    print(f"Wrote {args.output}. Use it with --model {shlex.quote(str(args.output))}.")
    return 0


def _print_outcome(outcome: "Outcome") -> None:
    from ..training.run import LEAST_QUADS_TO_CALIBRATE

    dev, columns = outcome.dev, {"After": outcome.after}
    if outcome.before:
        columns = {"Before": outcome.before.scores, **columns}

    def f1(scores: dict[str, Any], element: str | None) -> str:
        part = scores["acos_per_element"].get(element, {"f": 0}) if element else None
        return f"{100 * (part['f'] if part else scores['acos_f']):.1f}"

    rows = [
        [element or "all together", *(f1(scores, element) for scores in columns.values())]
        for element in (None, *outcome.after["acos_per_element"])
    ]
    print(format_table([["F1 on dev", *columns], *rows]))
    if outcome.before:
        print(f"Before is the first model in {outcome.before.description}.")
    if len(dev) < _FEW_DEV_TEXTS:
        print(f"With {counted(len(dev), 'dev text')}, a gap of five points may be chance.")
    if outcome.is_calibrated:
        print("The threshold and the scores are calibrated on the dev set.")
    else:
        print(
            f"The dev set has {counted(len(quads_of(dev)), 'quad')}, and calibration needs "
            f"{LEAST_QUADS_TO_CALIBRATE}. So every quad is kept, and its score may be too high."
        )
