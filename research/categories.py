"""How well the user's categories are given to the gold terms of FSQP and phones."""

import random
from collections.abc import Iterable, Sequence
from statistics import mean
from typing import Any

from spacy_acos.corpus.reading import read_records
from spacy_acos.corpus.record import Record
from spacy_acos.doc.char_quad import TERMS
from spacy_acos.topics.categories import OTHER
from spacy_acos.topics.categorizer import LEAST_FIT, Categorizer

from .command import create_parser, markdown_table, run_command
from .datasets import fetch

Gold = tuple[dict[str, Any], str]
EXAMPLES = 3
EXAMPLE_DRAWS = 3
# Which third is hidden matters much, so the share is pooled over many.
HIDDEN_DRAWS = 18


def gold_terms(records: Iterable[Record], in_context: bool = False) -> list[Gold]:
    """Each quad that has a term, without its category, and that category."""
    gold = []
    for record in records:
        for quad in record.all_quads:
            fields: dict[str, Any] = {"sent": record.text, "sent_start": 0} if in_context else {}
            for name in TERMS:
                if chars := getattr(quad, name):
                    fields[name] = record.text[slice(*chars)]
                    fields[f"{name}_start"], fields[f"{name}_end"] = chars
            if quad.ranges:
                gold.append((fields, str(quad.category)))
    return gold


def draw_examples(
    gold: Sequence[Gold], count: int, seed: int
) -> tuple[dict[str, list[str]], list[Gold]]:
    """Each category's examples as "aspect opinion", and the quads that are left to score."""
    examples: dict[str, list[str]] = {name: [] for name in sorted({name for _, name in gold})}
    rest = []
    for quad, name in random.Random(seed).sample(gold, len(gold)):
        if len(examples[name]) < count:
            examples[name].append(" ".join(quad[term] for term in TERMS if term in quad))
        else:
            rest.append((quad, name))
    return examples, rest


def measure(gold: Sequence[Gold], example_count: int) -> list[float]:
    """Accuracy with OTHER as a miss; that of the nearest category; hidden quads in OTHER."""
    right, nearest, others = [], [], []
    draws = [draw_examples(gold, example_count, seed) for seed in range(EXAMPLE_DRAWS)]
    for examples, rest in draws if example_count else draws[:1]:
        found = Categorizer(examples).nearest([quad for quad, _ in rest])
        for (name, fit), (_, wanted) in zip(found, rest, strict=True):
            nearest.append(name == wanted)
            right.append(name == wanted and fit >= LEAST_FIT)
    for seed in range(HIDDEN_DRAWS):
        examples, rest = draws[seed % EXAMPLE_DRAWS]
        hidden = random.Random(seed).sample(list(examples), len(examples) // 3)
        categorizer = Categorizer({name: x for name, x in examples.items() if name not in hidden})
        results = categorizer.recategorize([quad for quad, name in rest if name in hidden])
        others += [quad["category"] == OTHER for quad in results]
    return [100 * mean(outcomes) for outcomes in (right, nearest, others)]


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("splits", nargs="+", choices=["dev", "test"])
    parser.add_argument("--in-context", action="store_true", help="give each quad its sentence")
    args = parser.parse_args()
    rows = [["Data", "Examples", "Right", "Nearest is right", "Hidden, in `OTHER`"]]
    for split in args.splits:
        for name in ("fsqp", "phones"):
            records, _ = read_records(fetch(f"{name}/{split}.txt", args.copies))
            gold = gold_terms(records, args.in_context)
            title = f"{name} {split}, {len({category for _, category in gold})} categories"
            for count in (0, EXAMPLES):
                rows.append([title, str(count), *(f"{x:.1f}" for x in measure(gold, count))])
    print(markdown_table(rows))


if __name__ == "__main__":
    run_command(main)
