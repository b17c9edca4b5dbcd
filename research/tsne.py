"""GEN-SCL-NAT's figure 2: t-SNE of the mean encoder state, with and without SCL."""

import gc
from pathlib import Path

import numpy
import torch
from matplotlib.figure import Figure
from sklearn.manifold import TSNE
from sklearn.metrics import silhouette_score
from spacy.language import Language

from spacy_acos.corpus.record import Record
from spacy_acos.loading import generator_of
from spacy_acos.text.normalize import normalize
from spacy_acos.training.contrastive import CHARACTERISTICS, characteristics

from .command import create_parser, run_command
from .datasets import load
from .methods import Scale
from .prepare import ensure_prepared
from .runs import Run

_TITLES = {
    "no-scl": "without SCL",
    "gen-scl-nat": "with SCL",
    "released-scl-weight": "SCL at 0.18",
}


@torch.inference_mode()
def mean_states(nlp: Language, records: list[Record]) -> numpy.ndarray:
    loaded = generator_of(nlp).loaded_model
    model = (loaded.trained_weights or loaded.checkpoint.load()).eval()
    tokenizer = loaded.verbalizer.tokenizer
    texts = [normalize(record.text).respell(tokenizer.spell).text for record in records]
    sources = [torch.tensor(ids, device=model.device) for ids in tokenizer.encode(texts)]
    means = []
    for start in range(0, len(sources), 64):
        tokens = torch.nn.utils.rnn.pad_sequence(sources[start : start + 64], batch_first=True)
        mask = tokens != model.config.pad_token_id
        states = model.encoder(input_ids=tokens, attention_mask=mask).last_hidden_state
        means.append((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))
    return torch.cat(means).cpu().numpy()


def plot(states: dict[str, numpy.ndarray], classes: numpy.ndarray) -> Figure:
    figure = Figure(figsize=(12, 3.75 * len(states)), layout="constrained")
    rows = figure.subplots(len(states), 3, squeeze=False)
    for (title, vectors), axes in zip(states.items(), rows, strict=True):
        points = TSNE(metric="cosine", random_state=0).fit_transform(vectors)
        for name, column, panel in zip(CHARACTERISTICS, classes.T, axes, strict=True):
            for label, marker in zip(sorted(set(column)), "o^sDx", strict=False):
                panel.scatter(
                    *points[column == label].T, s=12, marker=marker, label=label, alpha=0.7
                )
            # t-SNE flatters any grouping, so the title measures it in the original space.
            silhouette = silhouette_score(vectors, column, metric="cosine")
            panel.set(title=f"{name}, {title} (silhouette {silhouette:.2f})", xticks=[], yticks=[])
            panel.legend(
                loc="upper center",
                bbox_to_anchor=(0.5, 0),
                ncols=4,
                columnspacing=0,
                handletextpad=0,
                frameon=False,
            )
    return figure


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--output", type=Path, default=Path("metrics/tsne.png"))
    parser.add_argument("--methods", nargs="+", choices=_TITLES, default=list(_TITLES)[:2])
    Scale.add_options(parser)
    args = parser.parse_args()
    scale = Scale.of(args)
    ensure_prepared("restaurant", args.copies)
    records, _ = load("restaurant", "test", args.copies)
    states = {}
    for method in args.methods:
        run = Run(scale, "restaurant", method, 0)
        nlp = run.pipeline(args.device)
        states[_TITLES[method]] = mean_states(nlp, records)
        # The models are cells of table 4, which then need no run of their column.
        if not run.is_scored:
            run.score(nlp)
        del nlp
        gc.collect()
    classes = numpy.array([characteristics(record.all_quads) for record in records])
    args.output.parent.mkdir(parents=True, exist_ok=True)
    plot(states, classes).savefig(args.output, dpi=90)
    print(f"Wrote {args.output}")


if __name__ == "__main__":
    run_command(main)
