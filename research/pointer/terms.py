"""Train the fast model's readers of given terms. They share no trained weights with the quads'."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from spacy.util import minibatch

from spacy_acos.corpus.record import Record
from spacy_acos.doc.char_quad import Range, overlap
from spacy_acos.model.checkpoint import FAST
from spacy_acos.model.device import choose_device
from spacy_acos.model.extractor import Request
from spacy_acos.model.pointer.fast import FastNetwork
from spacy_acos.model.pointer.heads import TERM_SENTIMENTS, Term, TermReader
from spacy_acos.model.pointer.storing import load_fast, save_fast
from spacy_acos.pipeline.loading import generator_of, load_pipeline
from spacy_acos.text.domains import GENERAL
from spacy_acos.text.normalize import normalize, sentence_key
from spacy_acos.training.loop import take_steps
from spacy_acos.training.schedule import linear_rates
from spacy_acos.training.stepping import Stepper

from ..bundle.general import all_fields
from ..bundle.sources import Sources
from ..command import create_parser, run_command
from .fit import TRAINED
from .frozen import KeptT5
from .given_terms import SETS, given_terms

Labels = Mapping[str, Mapping[Range, str]]

# MAMS is the largest set, and calls more terms neutral than the others do.
_PASSES = {"semeval14-restaurant": 6, "semeval14-laptop": 6, "mams": 3, GENERAL: 1}
_READERS, _BATCH_SIZE, _RATE = 3, 48, 1.5e-3
# A word that is an aspect so often is a thing that could be asked about.
_LEAST_ASPECTS = 4


class TermExample(NamedTuple):
    term: Term
    sentiment: int


class TermTrainer(Stepper):
    def __init__(self, network: FastNetwork, device: torch.device) -> None:
        self.weights = network.to(device)
        super().__init__({1.0: list(network.terms.parameters())}, device)

    def accumulate(self, examples: Sequence[TermExample], dropout: float) -> dict[str, float]:
        self._train_with(dropout)
        logits = self.weights.judge([x.term for x in examples])
        wanted = torch.tensor([x.sentiment for x in examples], device=logits.device)
        loss = F.cross_entropy(logits, wanted, label_smoothing=0.05)
        loss.backward()
        self._accumulated += 1
        return {"generation": loss.item()}


def from_quads(records: Sequence[Record]) -> Iterator[tuple[str, dict[Range, str]]]:
    """Aspects have their quads' sentiment. A thing that no quad's terms touch is neutral."""
    things = Counter(
        record.text[slice(*chars)].lower()
        for record in records
        for chars in {quad.aspect for quad in record.all_quads if quad.aspect}
    )
    for record in records:
        quads, passage = record.all_quads, normalize(record.text)
        terms = {quad.aspect: str(quad.sentiment) for quad in quads if quad.aspect}
        # An opinion with no aspect may well be about one of the things.
        if all(quad.aspect for quad in quads):
            used = [chars for quad in quads for chars in quad.ranges]
            for word, chars in zip(passage.words, passage.offsets, strict=True):
                if things[word] >= _LEAST_ASPECTS and not any(overlap(chars, x) for x in used):
                    terms[chars] = "neutral"
        is_mixed = {x.aspect for x in quads if x.aspect and x.sentiment != terms[x.aspect]}
        yield record.text, {chars: x for chars, x in terms.items() if chars not in is_mixed}


def examples(network: FastNetwork, labels: Labels) -> Iterator[TermExample]:
    for text, terms in labels.items():
        sentence = network.sentence(Request(normalize(text), GENERAL, text))
        for chars, sentiment in terms.items():
            if words := sentence.passage.covering(chars):
                yield TermExample(Term(sentence, words), TERM_SENTIMENTS.index(sentiment))


def training_sets(network: FastNetwork, copies: str) -> dict[str, list[TermExample]]:
    scored = (given_terms(name, split, copies) for name in SETS for split in ("dev", "test"))
    held_out = {sentence_key(text) for labels in scored for text in labels}
    sets: dict[str, Labels] = {name: given_terms(name, "train", copies) for name in SETS}
    sources = Sources.of(copies)
    sets[GENERAL] = dict(from_quads(sources.trainable(all_fields(sources.general("train")))))
    return {
        name: list(
            examples(network, {x: y for x, y in labels.items() if sentence_key(x) not in held_out})
        )
        for name, labels in sets.items()
    }


def batches(sets: Mapping[str, list[TermExample]], seed: int) -> list[list[TermExample]]:
    chance = random.Random(seed)
    mixed = [example for name, count in _PASSES.items() for example in sets[name] * count]
    mixed.sort(key=lambda x: len(x.term.sentence.words) * chance.uniform(1, 1.3))
    dealt = list(minibatch(mixed, _BATCH_SIZE))
    return chance.sample(dealt, len(dealt))


def trained_reader(
    network: FastNetwork, sets: Mapping[str, list[TermExample]], seed: int, device: torch.device
) -> TermReader:
    torch.manual_seed(seed)
    reader, dealt = TermReader(len(network.mean)), batches(sets, seed)
    network.terms = torch.nn.ModuleList([reader])
    take_steps(
        TermTrainer(network, device),
        dealt,
        linear_rates(_RATE, len(dealt), 0.05),
        dropout=0.2,
        adam={"weight_decay": 0.05, "grad_clip": 2.0},
    )
    return reader


def main() -> None:
    parser = create_parser(__doc__)
    parser.add_argument("--encoder", required=True)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    device = choose_device(args.device)
    encoder = KeptT5(generator_of(load_pipeline(args.encoder)).loaded_model, device)
    network = load_fast(TRAINED[FAST], encoder)
    sets = training_sets(network, args.copies)
    encoder.add({tuple(x.term.sentence.ids) for found in sets.values() for x in found})
    seeds = range(args.seed, args.seed + _READERS)
    network.terms = torch.nn.ModuleList([trained_reader(network, sets, x, device) for x in seeds])
    save_fast(network, TRAINED[FAST])


if __name__ == "__main__":
    run_command(main)
