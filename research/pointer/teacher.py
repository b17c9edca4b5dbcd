"""Have an English model label reviews for the pointer models. After a kill, it goes on."""

import json
from collections.abc import Iterator
from pathlib import Path

from spacy.language import Language
from spacy.util import minibatch
from tqdm import tqdm

from spacy_acos.atomic import replacing
from spacy_acos.corpus.record import LabelledSentence, Record
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.doc.storage import read_windows
from spacy_acos.pipeline.loading import load_pipeline
from spacy_acos.text.domains import GENERAL

from ..bundle.unlabelled import Shares, Unlabelled
from ..command import create_parser, run_command
from .given_terms import SETS, given_terms
from .scored import scored_texts

FOLDER = Path("corpus/taught")
_SHARD_SIZE = 400
_SHARES: Shares = {
    ("reviews/apps.csv", "review_text"): (GENERAL, 0.11),
    ("reviews/telecom.csv", "Review"): (GENERAL, 0.09),
    ("reviews/games.csv", "review"): (GENERAL, 0.06),
    ("reviews/cosmetics.csv", "Review_Text"): (GENERAL, 0.05),
    ("reviews/banks.csv", "review"): (GENERAL, 0.05),
    ("reviews/employers.csv", "Cons"): (GENERAL, 0.03),
    ("reviews/employers.csv", "pros"): (GENERAL, 0.02),
    ("dmaste/electronics/train.txt", None): (GENERAL, 0.06),
    ("dmaste/home/train.txt", None): (GENERAL, 0.06),
    ("dmaste/fashion/train.txt", None): (GENERAL, 0.04),
    ("dmaste/beauty/train.txt", None): (GENERAL, 0.03),
    ("oats-hotels", None): (GENERAL, 0.06),
    ("oats-food", None): (GENERAL, 0.03),
    ("oats-course", None): (GENERAL, 0.02),
    ("reviews/restaurants.csv", "Review"): ("restaurant", 0.10),
    ("memd-restaurant", None): ("restaurant", 0.10),
    ("semeval-laptop", None): ("laptop", 0.09),
}


def taught() -> Iterator[Record]:
    for path in sorted(FOLDER.glob("*.json")):
        for text, domain, rows in json.loads(path.read_bytes()):
            sentences = [
                LabelledSentence(start, end, [CharQuad(*quad).shift(0) for quad in quads])
                for start, end, quads in rows
            ]
            yield Record(path.name, text, sentences=sentences, domain=domain, is_divided=True)


def _label(nlp: Language, reviews: list[Record]) -> Iterator[list[object]]:
    docs = [nlp.make_doc(review.text) for review in reviews]
    for doc, review in zip(docs, reviews, strict=True):
        doc._.acos_domain = review.domain
    for doc, review in zip(nlp.pipe(docs), reviews, strict=True):
        rows = [(w.start, w.end, [quad[:4] for quad in w.quads]) for w in read_windows(doc)]
        yield [review.text, review.domain, rows]


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--teacher", default="fast")
    parser.add_argument("--sentences", type=int, required=True, help="beside the given terms'")
    args = parser.parse_args()
    nlp = load_pipeline(args.teacher, device=args.device)
    unlabelled = Unlabelled(nlp, args.copies, scored_texts(args.copies))
    reviews = unlabelled.reviews(_SHARES, args.sentences)
    for name, (_, domain) in SETS.items():
        texts = filter(unlabelled.is_free, given_terms(name, "train", args.copies))
        reviews += [Record(name, text, domain=domain) for text in texts]
    for number, shard in enumerate(tqdm(list(minibatch(reviews, _SHARD_SIZE)), unit=" shards")):
        if not (path := FOLDER / f"{number:04}.json").exists():
            with replacing(path) as unfinished:
                unfinished.write_text(json.dumps(list(_label(nlp, shard))))


if __name__ == "__main__":
    run_command(main)
