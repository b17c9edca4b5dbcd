"""Run T5's encoder over the fast model's training sentences, and have T5 label the plain ones."""

import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from spacy_acos.atomic import replacing
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.model.device import choose_device
from spacy_acos.model.extractor import Request
from spacy_acos.model.inference_settings import DecodingSettings
from spacy_acos.model.loaded import LoadedModel
from spacy_acos.model.pointer.choices import Labels, write_choices
from spacy_acos.model.t5.encoding import encode_sources
from spacy_acos.model.t5.factory import create_network
from spacy_acos.model.t5.network import Network
from spacy_acos.model.t5.pointing import word_vectors
from spacy_acos.pipeline.loading import generator_of, load_pipeline
from spacy_acos.text.normalize import normalize

from ..bundle.sources import Sources
from ..bundle.unlabelled import MOST_WORDS, Unlabelled
from ..command import create_parser, run_command
from .learning import Lesson
from .texts import DISTILLED, labelled

FOLDER = Path("corpus/fast")
_SHARD_SIZE = 500

# A sentence and its quads, which are None where T5 is to give them.
Sentence = tuple[Request, list[CharQuad] | None]


def read_lessons() -> list[Lesson]:
    shards = (torch.load(path) for path in sorted(FOLDER.glob("*.pt")))
    return [Lesson(*fields) for shard in shards for fields in shard]


@torch.no_grad()
def make_lessons(
    sentences: Sequence[Sentence], model: LoadedModel, encoder: Network
) -> Iterator[Lesson]:
    verbalizer, labels = model.verbalizer, Labels.of(model.spec)
    unlabelled = [request for request, quads in sentences if quads is None]
    taught = iter(model.extract(unlabelled, DecodingSettings()))
    requests = verbalizer.respell([request for request, _ in sentences])
    sources = verbalizer.tokenizer.encode(list(map(verbalizer.source, requests)))
    rows = zip(requests, sentences, sources, encode_sources(encoder, sources), strict=True)
    for (passage, domain, *_), (_, quads), source, memory in rows:
        quads = next(taught).quads if quads is None else quads
        vectors = word_vectors(memory, source, passage, verbalizer.tokenizer)
        yield Lesson(vectors.half().cpu(), domain, write_choices(quads, passage, domain, labels))


def shards_of(sentences: list[Sentence]) -> list[list[Sentence]]:
    ordered = sorted(sentences, key=lambda sentence: len(sentence[0].passage.text))
    return [ordered[i : i + _SHARD_SIZE] for i in range(0, len(ordered), _SHARD_SIZE)]


def shard_path(shard: list[Sentence], model: LoadedModel) -> Path:
    """Named for what is in it, so that a run that is started again makes only what is missing."""
    digest = hashlib.sha256(repr((model.weights_fingerprint, shard)).encode())
    return FOLDER / f"{digest.hexdigest()[:16]}.pt"


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("model")
    parser.add_argument("--distilled", type=int, required=True, help="sentences for T5 to label")
    args = parser.parse_args()
    nlp = load_pipeline(args.model, device=args.device)
    model, records = generator_of(nlp).loaded_model, labelled(Sources.of(args.copies))
    gold: list[Sentence] = [
        (Request(passage, str(record.domain)), record.all_quads)
        for record in records
        if 0 < len((passage := normalize(record.text)).words) <= MOST_WORDS
    ]
    unlabelled = Unlabelled(nlp, args.copies).sentences(DISTILLED, args.distilled, records)
    plain: list[Sentence] = [(Request(normalize(x.text), str(x.domain)), None) for x in unlabelled]
    print(f"{len(gold):,} labelled sentences, and {len(plain):,} for T5 to label")
    shards = {shard_path(shard, model): shard for shard in (*shards_of(gold), *shards_of(plain))}
    for stale in set(FOLDER.glob("*.pt")) - set(shards):
        stale.unlink()
    device = choose_device(args.device)
    encoder = create_network("auto", model.checkpoint, device, encoder_only=True)
    for path, shard in tqdm(shards.items(), unit=" shards"):
        if not path.exists():
            with replacing(path) as unfinished:
                torch.save(list(map(tuple, make_lessons(shard, model, encoder))), unfinished)


if __name__ == "__main__":
    run_command(main)
