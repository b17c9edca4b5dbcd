"""GEN-SCL-NAT's figure 2: t-SNE of the mean encoder state, with and without SCL."""

import gc
import json
from pathlib import Path
from typing import cast

import numpy
from matplotlib.figure import Figure

from spacy_acos.corpus.record import Record
from spacy_acos.training.contrastive import CHARACTERISTICS, characteristics

from .command import create_parser, markdown_table, run_command
from .datasets import load
from .methods import Scale
from .prepare import ensure_prepared
from .projection import NEIGHBOURS, Projection, mean_states, project
from .runs import RESULTS, Run, save_result

_TITLES = {
    "no-scl": "without SCL",
    "gen-scl-nat": "with SCL",
    "released-scl-weight": "with SCL at 0.18",
}


def projection_of(
    run: Run, records: list[Record], classes: numpy.ndarray, device: str
) -> Projection:
    """Kept beside the scores, so that the figure can be drawn again without the model."""
    path = RESULTS / run.scale.name / "tsne" / f"{run.method}.json"
    if not path.exists():
        nlp = run.pipeline(device)
        save_result(path, dict(project(mean_states(nlp, records), classes)))
        # The models are cells of table 4, which then need no run of their column.
        if not run.is_scored:
            run.score(nlp)
        del nlp
        gc.collect()
    return cast(Projection, json.loads(path.read_bytes()))


def plot(projections: dict[str, Projection], classes: numpy.ndarray) -> Figure:
    figure = Figure(figsize=(12, 3.75 * len(projections)), layout="constrained")
    rows = figure.subplots(len(projections), 3, squeeze=False)
    for (title, projection), axes in zip(projections.items(), rows, strict=True):
        points = numpy.array(projection["points"])
        for name, column, panel in zip(CHARACTERISTICS, classes.T, axes, strict=True):
            for label, marker in zip(sorted(set(column)), "o^sDx", strict=False):
                panel.scatter(
                    *points[column == label].T, s=12, marker=marker, label=label, alpha=0.7
                )
            panel.set(title=f"{name}, {title}", xticks=[], yticks=[])
            panel.legend(
                loc="upper center",
                bbox_to_anchor=(0.5, 0),
                ncols=4,
                columnspacing=0,
                handletextpad=0,
                frameon=False,
            )
    return figure


def render_separation(projections: dict[str, Projection]) -> str:
    def cells(projection: Projection) -> list[str]:
        pairs = zip(projection["silhouettes"], projection["like_neighbours"], strict=True)
        return [f"{silhouette:.2f} / {share:.0%}" for silhouette, share in pairs]

    rows = [[title, *cells(projection)] for title, projection in projections.items()]
    return (
        f"{markdown_table([['', *CHARACTERISTICS], *rows])}\n\n"
        f"Silhouette / share of a sentence's {NEIGHBOURS} nearest neighbours that are of its class."
    )


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--output", type=Path, default=Path("metrics/tsne.png"))
    parser.add_argument("--methods", nargs="+", choices=_TITLES, default=list(_TITLES)[:2])
    Scale.add_options(parser)
    args = parser.parse_args()
    ensure_prepared("restaurant", args.copies)
    records, _ = load("restaurant", "test", args.copies)
    classes = numpy.array([characteristics(record.all_quads) for record in records])
    runs = [Run(Scale.of(args), "restaurant", method, 0) for method in args.methods]
    projections = {
        _TITLES[run.method]: projection_of(run, records, classes, args.device) for run in runs
    }
    args.output.parent.mkdir(parents=True, exist_ok=True)
    plot(projections, classes).savefig(args.output, dpi=90)
    print(f"{render_separation(projections)}\n\nWrote {args.output}")


if __name__ == "__main__":
    run_command(main)
