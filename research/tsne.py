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
from .methods import Scale, train_method
from .prepare import ensure_prepared
from .results import result_path, save_result, score_on_test

_ROWS = {"no-scl": "without SCL", "gen-scl-nat": "with SCL"}


@torch.inference_mode()
def mean_states(nlp: Language, records: list[Record]) -> numpy.ndarray:
    loaded = generator_of(nlp).loaded_model
    model, tokenizer = loaded.trained_weights.eval(), loaded.verbalizer.tokenizer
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
    figure = Figure(figsize=(12, 7.5), layout="constrained")
    for (title, vectors), axes in zip(states.items(), figure.subplots(2, 3), strict=True):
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
    Scale.add_options(parser)
    args = parser.parse_args()
    scale = Scale(args.model, args.epochs, args.learn_rate)
    ensure_prepared("restaurant", args.copies)
    records, _ = load("restaurant", "test", args.copies)
    states = {}
    for method, title in _ROWS.items():
        nlp = train_method(method, "restaurant", 0, scale, args.device)
        states[title] = mean_states(nlp, records)
        # Both models are cells of table 4, which then need no run of their column.
        if not (path := result_path(scale, "restaurant", method, 0)).exists():
            save_result(path, score_on_test(nlp, "restaurant"))
        del nlp
        gc.collect()
    classes = numpy.array([characteristics(record.all_quads) for record in records])
    args.output.parent.mkdir(parents=True, exist_ok=True)
    plot(states, classes).savefig(args.output, dpi=90)
    print(f"Wrote {args.output}")


if __name__ == "__main__":
    run_command(main)
