"""Gold passages as token ids, each worked out once."""

from collections.abc import Callable, Sequence
from typing import Any
from weakref import WeakKeyDictionary

from spacy.tokens import Doc

from ..errors import AcosError, summarize
from ..model.extractor import Request
from ..model.t5.verbalizer import Verbalizer
from .checks import passage_fault
from .contrastive import characteristics
from .gold import GoldPassage
from .packing import TokenizedExample

# One passage in each of the model's formats.
Views = list[TokenizedExample]


class GoldTokenizer:
    def __init__(self, verbalizer: Verbalizer, *, skip_bad: bool) -> None:
        self._verbalizer, self._skip_bad = verbalizer, skip_bad
        self._classes: dict[str, int] = {}
        # Empty for a passage that is skipped.
        self._by_passage: dict[tuple[Any, ...], Views] = {}
        # With what was stored on the Doc at the time, since users may change its gold.
        self._by_doc: WeakKeyDictionary[Doc, tuple[list[Any], list[Views]]] = WeakKeyDictionary()

    def tokenize(self, doc: Doc, get_gold: Callable[[Doc], list[GoldPassage]]) -> list[Views]:
        stored = list(doc.user_data.values())
        if doc not in self._by_doc or self._by_doc[doc][0] != stored:
            gold = get_gold(doc)
            if faults := self.add([item for item in gold if item.identity not in self._by_passage]):
                raise AcosError(summarize("Training sentences cannot be used", faults))
            found = (self._by_passage[item.identity] for item in gold)
            self._by_doc[doc] = stored, list(filter(None, found))
        return self._by_doc[doc][1]

    def add(self, gold: Sequence[GoldPassage]) -> list[str]:
        """Remember the tokens of each passage of `gold`, and say which passages are unfit."""
        verbalizer, views = self._verbalizer, range(len(self._verbalizer.spec.formats))
        texts = [text for item in gold for view in views for text in self._texts(item, view)]
        tokens, faults = iter(verbalizer.tokenizer.encode(texts)), []
        for item in gold:
            names = characteristics(item.quads)
            classes = tuple(self._classes.setdefault(name, len(self._classes)) for name in names)
            examples = [TokenizedExample(next(tokens), next(tokens), classes) for _ in views]
            fault = passage_fault(item, max(len(x.target) for x in examples), verbalizer)
            if fault:
                faults.append(f"{item.origin}: {fault}")
            if not fault or self._skip_bad:
                self._by_passage[item.identity] = [] if fault else examples
        return faults

    def _texts(self, item: GoldPassage, view: int) -> tuple[str, str]:
        verbalizer = self._verbalizer
        passage = item.passage.respell(verbalizer.tokenizer.spell)
        try:
            target = verbalizer.codec(item.domain, view).write(item.quads, passage, item.text)
        except AcosError as error:
            raise AcosError(f"{item.origin}: {error}") from None
        return verbalizer.source(Request(passage, item.domain), view), target
