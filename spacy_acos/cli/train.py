"""Train a model on your own labelled reviews."""

import shlex
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..corpus.conversion import load_labelled
from ..corpus.reading import read_files
from ..corpus.record import Record, quads_of
from ..corpus.statistics import statistics
from ..errors import AcosError, counted
from ..pipeline.settings import AUTO
from .convert import add_read_options, read_options
from .options import add_overwrite_option, format_table, tell

if TYPE_CHECKING:
    from ..training.run import Outcome

_DEFAULT_DOMAIN = "custom"
# Fewer dev texts than this, and a score is little more than a hint.
_FEW_DEV_TEXTS = 100


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="as for `convert`")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the pipeline's folder")
    parser.add_argument("--domain", help=f"a name for your categories (default: {_DEFAULT_DOMAIN})")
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
    from ..training.run import Run
    from ..training.split import hold_out
    from ..training.start import is_small, usual_start

    paths = [*args.files, *filter(None, [args.dev])]
    _check_output(args.output, [*paths, *filter(None, [args.categories])], args.overwrite)
    options = read_options(args)
    if not (model := args.model):
        files, _ = read_files(args.files, replace(options, optional_category=True))
        model = usual_start([record for file in files for record in file.records])
    options = replace(options, optional_category=is_small(model))
    loaded = load_labelled(paths, options, tell=tell, skip_bad=args.skip_bad)
    domain = _name_domain([record for records in loaded for record in records], args.domain)
    labelled = [record for records in loaded[: len(args.files)] for record in records]
    tell(format_table(statistics(labelled).items()))
    train, dev = (labelled, loaded[-1]) if args.dev else hold_out(labelled, args.seed)
    if any(quad.category for quad in quads_of(labelled)):
        # A right quad would count as wrong against one that has no category.
        partial = [r for r in dev if not all(quad.category for quad in r.all_quads)]
        if len(partial) < len(dev):
            train, dev = train + partial * (not args.dev), [r for r in dev if r not in partial]
    if not quads_of(train):
        raise AcosError("The labels hold no quad, so there is nothing to learn.")
    tell(f"{counted(len(train), 'text')} to train on, and {len(dev):,} to score on.")
    settings = {name: getattr(args, name) for name in ("device", "epochs", "seed")}
    tell(f"Starting from the model {model}.")
    training = Run(
        train=train, dev=dev, domain=domain, output=args.output, tell=tell,
        model=model, skip_bad=args.skip_bad, **settings,
    )  # fmt: skip
    try:
        outcome = training()
    except KeyboardInterrupt:
        tell("Run the same command again to go on. Training is saved every two minutes.")
        raise
    _print_outcome(outcome, dev)
    print(f"Wrote {args.output}. Use it with --model {shlex.quote(str(args.output))}.")
    return 0


def _check_output(output: Path, inputs: Sequence[Path], overwrite: bool) -> None:
    """A folder is replaced whole, so it must hold nothing but an earlier pipeline."""
    if not output.exists() or (output.is_dir() and not any(output.iterdir())):
        if output.resolve() == Path.cwd():
            raise AcosError("The output is the current folder. Name a new one in it.")
        return
    parts = {"config.cfg", "meta.json", "tokenizer", "vocab", "acos_generator"}
    names = {path.name for path in output.iterdir()} - {".DS_Store"} if output.is_dir() else set()
    if names != parts or any(p.resolve().is_relative_to(output.resolve()) for p in inputs):
        raise AcosError(f"{output} holds something other than a trained model. Name a new folder.")
    if not overwrite:
        raise AcosError(f"{output} exists. Pass --overwrite to replace it.")


def _name_domain(records: Sequence[Record], given: str | None) -> str:
    named = sorted({record.domain for record in records if record.domain})
    if given is None and len(named) > 1:
        raise AcosError(
            f"The labels are of several domains ({', '.join(named)}). Pass --domain to train on "
            "them as one."
        )
    domain = next(iter(named), _DEFAULT_DOMAIN) if given is None else given.strip()
    # spaCy's config changes a dollar sign each time that it is saved.
    if domain in ("", AUTO) or "$" in domain:
        raise AcosError(f"{domain!r} cannot be a domain's name. Name your field: --domain bikes")
    for record in records:
        record.domain = domain
    return domain


def _print_outcome(outcome: "Outcome", dev: Sequence[Record]) -> None:
    from ..training.run import LEAST_QUADS_TO_CALIBRATE

    columns = {"After": outcome.after}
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
