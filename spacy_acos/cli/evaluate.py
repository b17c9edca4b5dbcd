"""Score a model on a converted corpus."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example

from ..corpus.docs import read_examples
from ..errors import AcosError
from ..formats.codec import NORMALIZATIONS
from ..label import TERMS
from ..loading import generator_of, load_pipeline
from ..pipeline.gold import gold_windows
from .options import add_model_options, format_table, model_settings

FORMAT_VERSION = 1


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", type=Path, help="a .spacy file from `convert`")
    parser.add_argument("-o", "--output", type=Path, help="also write the scores as JSON")
    add_model_options(parser)
    parser.add_argument("--normalization", choices=NORMALIZATIONS)
    parser.add_argument("--constrained", action="store_true", default=None)
    parser.add_argument("--changes", action="store_true", help="list what normalisation changed")


def run(args: Namespace) -> int:
    settings = {"normalization": args.normalization, "constrained": args.constrained}
    nlp = load_pipeline(**model_settings(args), **settings)
    scores = evaluate(nlp, list(read_examples(args.corpus, nlp)))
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
        args.output.parent.mkdir(parents=True, exist_ok=True)
        args.output.write_text(json.dumps({"format_version": FORMAT_VERSION, **scores}, indent=1))
    return 0


def evaluate(nlp: Language, examples: list[Example]) -> dict[str, Any]:
    """Gold of a domain that the model knows is read in that domain, unless one is set."""
    component = generator_of(nlp)
    component.counts.clear()
    predicted: list[Example] = []
    for domain, group in groupby(examples, key=lambda example: example.reference._.acos_domain):
        gold = list(group)
        with component._assume_domain(domain):
            docs = nlp.pipe(example.predicted.copy() for example in gold)
            predicted += (Example(doc, eg.reference) for doc, eg in zip(docs, gold, strict=True))
    scores = component.score(predicted)
    if scores["acos_f"] is None:
        raise AcosError("The corpus has no gold quads. Make it with `spacy-acos convert`.")
    return {**scores, "counts": dict(component.counts), "changes": list(_changes(predicted))}


def _changes(examples: Iterable[Example]) -> Iterable[dict[str, str]]:
    """As GAS's table 5: the element before and after normalisation, and its gold values."""
    for example in examples:
        for note in example.predicted._.acos_notes:
            if note["kind"] != "normalized":
                continue
            element, text = note["element"], example.reference.text
            values = [
                text[slice(*value)] if element in TERMS else value
                for window in gold_windows(example.reference)
                for label in window.labels
                if window.start < note["sent_end"] and (value := getattr(label, element))
                if window.end > note["sent_start"]
            ]
            change = {name: note[name] for name in ("element", "before", "after")}
            yield {**change, "gold": "; ".join(dict.fromkeys(values))}
