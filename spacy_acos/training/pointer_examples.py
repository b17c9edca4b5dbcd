"""Labelled reviews as the fast and the small model learn from them, and their loss on those."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, cast

import torch
import torch.nn.functional as F
from torch import Tensor

from ..doc.char_quad import CharQuad, Range
from ..errors import AcosError
from ..model.extractor import Request
from ..model.pointer.base import PointerNetwork
from ..model.pointer.choices import write_choices
from ..model.pointer.heads import TERM_SENTIMENTS, ReferentHead, describe_term
from ..model.pointer.loss import choices_loss
from ..model.pointer.pieces import CutSentence, Group, grouped
from ..model.pointer.small import SmallNetwork
from .gold import GoldPassage


class Labelled(NamedTuple):
    """One sentence. Ranges count the characters of its review."""

    sentence: CutSentence
    quads: Sequence[CharQuad]
    # The sentiment toward some of its terms.
    terms: Mapping[Range, str] = {}
    # Whether a quad with no aspect and no referent is known to have none.
    has_referents: bool = False


class PointerExample(NamedTuple):
    group: Group
    domain: str
    # For each sentence that is not just context.
    labelled: Sequence[Labelled]
    choices: list[list[int]]


def pointer_examples(
    review: Sequence[Labelled], domain: str, network: PointerNetwork
) -> Iterator[PointerExample]:
    rest, labels = iter(review), network.decoder.labels
    for group in grouped([x.sentence for x in review], network.pieces_together):
        own = [next(rest) for _ in group.own]
        choices = [write_choices(x.quads, x.sentence.passage, domain, labels) for x in own]
        yield PointerExample(group, domain, own, choices)


def from_gold(gold: Sequence[GoldPassage], network: PointerNetwork) -> list[PointerExample]:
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
    # Labels that name no referent at all were not made with referents in mind.
    has_referents = any(quad.referent for item in gold for quad in item.quads)
    review = [
        Labelled(network.sentence(Request(x.passage, x.domain, x.text)), x.quads, {}, has_referents)
        for x in gold
    ]
    return list(pointer_examples(review, gold[0].domain, network)) if gold else []


def pointer_loss(network: PointerNetwork, batch: Sequence[PointerExample]) -> Tensor:
    """The mean for a sentence."""
    vectors, domains, losses, terms, sentiments = list[Tensor](), list[str](), [], [], []
    referents = cast(ReferentHead, network.referents)
    for example, found in zip(batch, network([x.group for x in batch]), strict=True):
        for at, labelled in enumerate(example.labelled, example.group.context):
            vectors.append(found[at])
            domains.append(example.domain)
            words = labelled.sentence.passage.covering
            for chars, sentiment in labelled.terms.items():
                terms.append(describe_term(found[at], words(chars)))
                sentiments.append(TERM_SENTIMENTS.index(sentiment))
            for quad in labelled.quads if at and labelled.has_referents else ():
                if not quad.aspect:
                    log_probs = referents(found[: at + 1], quad.opinion and words(quad.opinion))
                    first, last = _referent_rows(quad.referent, example.group.sentences[:at])
                    losses.append(-log_probs[0, first] - log_probs[1, last])
    # The fast model's encoder is frozen, so its reader of terms is trained apart.
    if terms and isinstance(network, SmallNetwork):
        logits = network.term_sentiments(torch.stack(terms))
        wanted = torch.tensor(sentiments, device=logits.device)
        losses.append(F.cross_entropy(logits, wanted, reduction="sum"))
    choices = [row for example in batch for row in example.choices]
    return sum(losses, choices_loss(network.decoder, vectors, domains, choices)) / len(vectors)


def _referent_rows(referent: Range | None, earlier: Sequence[CutSentence]) -> Range:
    row = 0
    for sentence in earlier:
        if words := referent and sentence.passage.covering(referent):
            return row + 1 + words[0], row + words[1]
        row += 1 + len(sentence.words)
    return row, row
