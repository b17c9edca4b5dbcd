"""Score a model on a converted corpus."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..formats.codec import NORMALIZATIONS
from ..pipeline.loading import load_pipeline
from ..training.evaluation import evaluate_corpus
from .options import add_categories_option, add_model_options, format_table, model_settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a .spacy file from `convert`")
    parser.add_argument("-o", "--output", type=Path, help="also write the scores as JSON")
    add_model_options(parser, default_domain="the corpus's own")
    add_categories_option(parser)
    parser.add_argument("--normalization", choices=NORMALIZATIONS)
    parser.add_argument("--constrained", action="store_true", default=None)
    parser.add_argument("--changes", action="store_true", help="list what normalisation changed")


def run(args: Namespace) -> int:
    settings = {"normalization": args.normalization, "constrained": args.constrained}
    nlp = load_pipeline(**model_settings(args), **settings)
    scores = evaluate_corpus(nlp, args.corpus, args.output)
    overall = {name: scores[f"acos_{name}"] for name in "prf"}
    parts = {"overall": overall, **scores["acos_per_type"], **scores["acos_per_element"]}
    if "acos_with_referents_f" in scores:
        parts["with referents"] = {name: scores[f"acos_with_referents_{name}"] for name in "prf"}
    rows = [[name, *(f"{100 * part[s]:.2f}" for s in "prf")] for name, part in parts.items()]
    print(format_table([["", "P", "R", "F1"], *rows]))
    if scores["acos_false_alarms"] is not None:
        print(f"Opinion-free sentences given a quad: {scores['acos_false_alarms']:.1%}")
    if scores["counts"]:
        print(", ".join(f"{count} {kind}" for kind, count in scores["counts"].items()))
    if args.changes:
        changes = [change.values() for change in scores["changes"]]
        print(format_table([["ELEMENT", "BEFORE", "AFTER", "GOLD"], *map(list, changes)]))
    return 0
