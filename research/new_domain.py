"""What labelling gains over naming the categories, on phone reviews with a scheme of their own."""

import json
import random
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from spacy_acos.corpus.record import Record, quads_of
from spacy_acos.doc.char_quad import ELEMENTS
from spacy_acos.pipeline.loading import generator_of, load_pipeline
from spacy_acos.training.run import FineTuning
from spacy_acos.training.split import Split
from spacy_acos.training.start import score, score_untrained

from .bundle.cases import evenly_spaced
from .command import create_parser, markdown_table, mean_and_spread, run_command
from .datasets import load
from .runs import save_result

RESULTS = Path("metrics/new-domain")
MODELS = Path("training/new-domain")
DOMAIN = "phones"


def sample(reviews: Sequence[Record], sentences: int, seed: int) -> list[Record]:
    """Whole reviews, until they have that many sentences."""
    nlp, taken = load_pipeline(), list[Record]()
    for review in random.Random(seed).sample(reviews, len(reviews)):
        if sentences <= 0:
            break
        sentences -= len(generator_of(nlp).passages([nlp.make_doc(review.text)])[0])
        taken.append(review)
    return taken


def measure(
    labelled: list[Record], test: list[Record], size: int, seed: int, **settings: Any
) -> dict[str, Any]:
    """A size of 0 names the categories, and trains on nothing."""
    if not size:
        spec = generator_of(load_pipeline(settings["model"])).loaded_model.stored_spec
        split = Split(labelled, test, DOMAIN)
        named = score_untrained(settings["model"], spec, settings["device"], split)
        return {"scores": named and named.scores, "minutes": 0}
    train = sample(labelled, size, seed)
    output, began = MODELS / f"{size}-{seed}", time.process_time()
    FineTuning(domain=DOMAIN, output=output, seed=seed, **settings).run(train)
    minutes = (time.process_time() - began) / 60
    nlp = load_pipeline(str(output), device=settings["device"])
    return {"scores": score(nlp, test, quads_of(train)), "minutes": minutes}


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--model", default="bundled")
    parser.add_argument("--sizes", type=int, nargs="+", default=[0, 50, 200, 800])
    parser.add_argument("--seeds", type=int, nargs="*", default=[0])
    parser.add_argument("--epochs", type=int)
    parser.add_argument("--limit", type=int, default=150, help="test reviews")
    args = parser.parse_args()
    labelled = load(DOMAIN, "train", args.copies)[0]
    test = evenly_spaced(load(DOMAIN, "test", args.copies)[0], args.limit)
    settings = {"model": args.model, "device": args.device, "epochs": args.epochs}
    rows = [["Sentences", "Quad F1", *ELEMENTS, "CPU minutes"]]
    for size in args.sizes:
        folder = RESULTS / f"{Path(args.model).name}-{args.epochs or 'usual'}-epochs" / str(size)
        for seed in args.seeds:
            if not (path := folder / f"{seed}.json").exists():
                save_result(path, measure(labelled, test, size, seed, **settings))
        runs = [json.loads(path.read_bytes()) for path in folder.glob("*.json")]
        scores = [run["scores"] for run in runs if run["scores"]]
        columns = [
            [100 * s["acos_f"] for s in scores],
            *([100 * s["acos_per_element"][name]["f"] for s in scores] for name in ELEMENTS),
            [run["minutes"] for run in runs],
        ]
        rows.append([size, *map(mean_and_spread, columns)])
    print(markdown_table(rows))


if __name__ == "__main__":
    run_command(main)
