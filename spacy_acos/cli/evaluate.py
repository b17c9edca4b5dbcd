"""Score a model on a converted corpus."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..atomic import replacing
from ..corpus.docs import read_examples
from ..errors import AcosError
from ..formats.codec import NORMALIZATIONS
from ..pipeline.loading import load_pipeline
from ..training.evaluation import evaluate
from .options import (
    add_categories_option,
    add_model_options,
    check_output,
    format_table,
    model_settings,
)

FORMAT_VERSION = 1


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a .spacy file from `convert`")
    parser.add_argument("-o", "--output", type=Path, help="also write the scores as JSON")
    add_model_options(parser, default_domain="the corpus's own")
    add_categories_option(parser)
    parser.add_argument("--normalization", choices=NORMALIZATIONS)
    parser.add_argument("--constrained", action="store_true", default=None)
    parser.add_argument("--changes", action="store_true", help="list what normalisation changed")


def run(args: Namespace) -> int:
    if args.output:
        # Scores replace earlier scores unasked, so they must never land on a corpus.
        check_output(args.output, args.corpus, overwrite=True)
        if args.output.suffix.lower() == ".spacy" or args.output.is_dir():
            raise AcosError(f"The scores are JSON. Name a .json file, not {args.output}.")
    settings = {"normalization": args.normalization, "constrained": args.constrained}
    nlp = load_pipeline(**model_settings(args), **settings)
    scores = evaluate(nlp, read_examples(args.corpus, nlp))
    overall = {name: scores[f"acos_{name}"] for name in "prf"}
    parts = {"overall": overall, **scores["acos_per_type"], **scores["acos_per_element"]}
    rows = [[name, *(f"{100 * part[s]:.2f}" for s in "prf")] for name, part in parts.items()]
    print(format_table([["", "P", "R", "F1"], *rows]))
    if scores["acos_false_alarms"] is not None:
        print(f"Opinion-free sentences given a quad: {scores['acos_false_alarms']:.1%}")
    if scores["counts"]:
        print(", ".join(f"{count} {kind}" for kind, count in scores["counts"].items()))
    if args.changes:
        changes = [change.values() for change in scores["changes"]]
        print(format_table([["ELEMENT", "BEFORE", "AFTER", "GOLD"], *map(list, changes)]))
    if args.output:
        with replacing(args.output) as path:
            path.write_text(json.dumps({"format_version": FORMAT_VERSION, **scores}, indent=1))
    return 0
