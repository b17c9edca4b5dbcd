"""Labelled reviews as the small model learns from them, and its loss on those."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor

from ..doc.char_quad import CharQuad, Range
from ..errors import AcosError
from ..model.pointer.choices import Labels, write_choices
from ..model.pointer.heads import TERM_SENTIMENTS, describe_term
from ..model.pointer.loss import choices_loss
from ..model.pointer.pieces import Group, Sentence, grouped
from ..model.pointer.small import SmallNetwork
from .gold import GoldPassage


class Labelled(NamedTuple):
    """One sentence. Ranges count the characters of its review."""

    sentence: Sentence
    quads: Sequence[CharQuad]
    # The sentiment toward some of its terms.
    terms: Mapping[Range, str] = {}
    # For an opinion whose aspect is implicit, the words of an earlier sentence that it is about.
    referents: Sequence[tuple[Range | None, Range | None]] = ()


class SmallExample(NamedTuple):
    group: Group
    domain: str
    # For each sentence that is not just context.
    labelled: Sequence[Labelled]
    choices: list[list[int]]


def small_examples(
    review: Sequence[Labelled], domain: str, labels: Labels
) -> Iterator[SmallExample]:
    rest = iter(review)
    for group in grouped([x.sentence for x in review]):
        own = [next(rest) for _ in group.own]
        choices = [write_choices(x.quads, x.sentence.passage, domain, labels) for x in own]
        yield SmallExample(group, domain, own, choices)


def from_gold(gold: Sequence[GoldPassage], network: SmallNetwork) -> list[SmallExample]:
    """`gold` is of one review."""
    labels = network.decoder.labels
    for item in gold:
        known = {None, *labels.domains.get(item.domain, ()), *labels.sentiments}
        used = {label for quad in item.quads for label in (quad.category, quad.sentiment)}
        if unknown := ({item.domain} - {*labels.domains}) or used - known:
            raise AcosError(
                f"{item.origin}: the model does not know {min(map(str, unknown))!r}. "
                "nlp.initialize learns the labels of the examples that it is given."
            )
    review = [Labelled(network.cutter.sentence(x.passage, x.text), x.quads) for x in gold]
    return list(small_examples(review, gold[0].domain, labels)) if gold else []


def small_loss(network: SmallNetwork, batch: Sequence[SmallExample]) -> Tensor:
    """The mean for a sentence."""
    vectors, domains, losses, terms, sentiments = list[Tensor](), list[str](), [], [], []
    for example, found in zip(batch, network([x.group for x in batch]), strict=True):
        for at, labelled in enumerate(example.labelled, example.group.context):
            vectors.append(found[at])
            domains.append(example.domain)
            words = labelled.sentence.passage.covering
            for chars, sentiment in labelled.terms.items():
                terms.append(describe_term(found[at], words(chars)))
                sentiments.append(TERM_SENTIMENTS.index(sentiment))
            for opinion, referent in labelled.referents if at else ():
                log_probs = network.referents(found[: at + 1], opinion and words(opinion))
                first, last = _referent_rows(referent, example.group.sentences[:at])
                losses.append(-log_probs[0, first] - log_probs[1, last])
    if terms:
        logits = network.term_sentiments(torch.stack(terms))
        wanted = torch.tensor(sentiments, device=logits.device)
        losses.append(F.cross_entropy(logits, wanted, reduction="sum"))
    choices = [row for example in batch for row in example.choices]
    return sum(losses, choices_loss(network.decoder, vectors, domains, choices)) / len(vectors)


def _referent_rows(referent: Range | None, earlier: Sequence[Sentence]) -> Range:
    row = 0
    for sentence in earlier:
        if words := referent and sentence.passage.covering(referent):
            return row + 1 + words[0], row + words[1]
        row += 1 + len(sentence.words)
    return row, row
