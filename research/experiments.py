"""Run the grid of one of the papers' tables, and print it beside the published figures."""

import gc
from collections.abc import Iterable
from itertools import product

from scipy.stats import ttest_ind

from spacy_acos.errors import AcosError
from spacy_acos.formats.codec import NORMALIZATIONS

from .command import create_parser, markdown_table, mean_and_spread, run_command
from .methods import Scale
from .prepare import ensure_prepared
from .published import TABLES, PublishedRow, PublishedTable, ScoredSet
from .runs import Run, f1_scores


def render_table(table: PublishedTable, scale: Scale, normalization: str | None = None) -> str:
    def cell(row: PublishedRow, column: ScoredSet, published: float | None) -> str:
        quoted = "–" if published is None else f"{published:g}"
        if row.method is None:
            return f"[{quoted}]"
        mode = normalization or row.normalization
        scores = f1_scores(scale, column, row.method, mode)
        baseline = (
            [] if row.method == "paraphrase" else f1_scores(scale, column, "paraphrase", mode)
        )
        test = ""
        if len(scores) > 1 and len(baseline) > 1:
            test = f", p={ttest_ind(scores, baseline, alternative='greater').pvalue:.3f}"
        return f"{mean_and_spread(scores)}{test} [{quoted}]"

    header = ["", *(" ".join(filter(None, column)) for column in table.columns)]
    rows = [
        [row.name, *(cell(row, *pair) for pair in zip(table.columns, row.published, strict=True))]
        for row in table.rows
    ]
    return (
        f"{table.title} ({scale.name})\n\n{markdown_table([header, *rows])}\n\n"
        "Test F1 ± standard deviation [published]. p: one-tailed t-test against PARAPHRASE."
    )


def _chosen(names: list[str] | None, offered: Iterable[str]) -> list[str]:
    known = list(dict.fromkeys(offered))
    if unknown := [name for name in names or [] if name not in known]:
        raise AcosError(f"This table has no {', '.join(unknown)}. It has: {', '.join(known)}.")
    return names or known


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("table", choices=TABLES)
    parser.add_argument("--seeds", type=int, nargs="*", default=range(5), help="none only prints")
    parser.add_argument("--datasets", nargs="+", help="run only these columns")
    parser.add_argument("--methods", nargs="+", help="run only these rows")
    parser.add_argument("--normalization", choices=NORMALIZATIONS, help="default: as published")
    parser.add_argument("--keep", action="store_true", help="keep the models, in training/runs")
    Scale.add_options(parser)
    args = parser.parse_args()
    table, scale = TABLES[args.table], Scale.of(args)
    datasets = _chosen(args.datasets, (column.dataset for column in table.columns))
    methods = _chosen(args.methods, (row.method for row in table.rows if row.method))
    for seed, dataset, method in product(args.seeds, datasets, methods):
        run = Run(scale, dataset, method, seed)
        if not run.is_scored:
            ensure_prepared(dataset, args.copies)
            run.score(run.pipeline(args.device))
            if not args.keep:
                run.discard()
            # A pipeline has cycles, and holds gigabytes until they are collected.
            gc.collect()
    print(render_table(table, scale, args.normalization))


if __name__ == "__main__":
    run_command(main)
