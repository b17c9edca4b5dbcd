"""How one model's inputs and targets are spelled: its card, joined with its tokenizer."""

from functools import cached_property

from ..errors import AcosError
from ..formats import create_format
from ..formats.codec import Codec
from ..text.domains import DomainClassifier
from ..text.normalize import Passage
from .card import Card
from .generation import Search
from .tokenizer import Tokenizer


class TargetLanguage:
    def __init__(self, card: Card, tokenizer: Tokenizer) -> None:
        self.card, self.tokenizer = card, tokenizer
        self._formats = [create_format(config) for config in card.formats]
        self._codecs = {
            (domain, view): Codec(format, scheme, tokenizer.spell)
            for domain, scheme in card.domains.items()
            for view, format in enumerate(self._formats)
        }

    def codec(self, domain: str, view: int = 0) -> Codec:
        check_domain(self.card, domain)
        return self._codecs[domain, view]

    def choose_domain(self, passages: list[Passage]) -> str:
        if len(self.card.listed_domains) == 1:
            return self.card.listed_domains[0]
        return self._classifier.choose(word for passage in passages for word in passage.words)

    def search(self, beams: int, shortlisted: bool) -> Search:
        shortlist = self._shortlist if shortlisted else None
        end = self.tokenizer.end
        return Search(beams, self.card.max_target_length, end, self._silence_token, shortlist)

    @cached_property
    def _classifier(self) -> DomainClassifier:
        words = self.card.domain_words
        return DomainClassifier({name: words.get(name, {}) for name in self.card.listed_domains})

    @cached_property
    def _silence_token(self) -> int:
        return self.tokenizer.encode([getattr(self._formats[0], "empty", "")])[0][0]

    @cached_property
    def _shortlist(self) -> tuple[int, ...] | None:
        words: set[str] = set()
        for codec in self._codecs.values():
            fixed = codec.fixed_words()
            if fixed is None:
                return None
            words.update(fixed)
        return tuple(sorted({token for ids in self.tokenizer.encode([*words]) for token in ids}))


def check_domain(card: Card, domain: str) -> None:
    if domain not in card.domains:
        known = ", ".join(card.listed_domains)
        raise AcosError(f"Unknown domain {domain!r}. This model knows: {known}.")
