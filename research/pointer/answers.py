"""Written questions crossed with written answers, so that a sentiment is learnt from both."""

import csv
import random
import re
from collections.abc import Iterator

from spacy_acos.corpus.record import LabelledSentence, Record
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.text.domains import GENERAL

from ..bundle.general import ASSETS

_OPPOSITES = {"positive": "negative", "negative": "positive"}
# An answer's opinion is in brackets, or else it is all of the answer but its last mark.
_OPINION = re.compile(r"\[(.+)\]")


def questions_and_answers(count: int) -> Iterator[Record]:
    questions, answers, chance = _rows("questions"), _rows("answers"), random.Random(0)
    for _ in range(count):
        question, answer = chance.choice(questions), chance.choice(answers)
        asked, said, if_yes = question["question"], answer["answer"], question["yes is"]
        marked, start = _OPINION.search(said), len(asked) + 1
        opinion = (marked.start(), marked.end() - 2) if marked else (0, len(said.rstrip(".!")))
        sentiment = {"yes": if_yes, "no": _OPPOSITES[if_yes]}.get(answer["means"], "neutral")
        named = question["aspect"] and re.search(rf"\b{question['aspect']}\b", asked)
        quad = CharQuad(None, question["category"], opinion, sentiment).shift(start)
        text = f"{asked} " + _OPINION.sub(r"\1", said)
        quads = [quad._replace(aspect=named.span() if named else None)]
        sentences = [LabelledSentence(0, len(asked), []), LabelledSentence(start, len(text), quads)]
        yield Record("answers", text, [], sentences, GENERAL, is_divided=True)


def _rows(name: str) -> list[dict[str, str]]:
    with (ASSETS / f"written/{name}.tsv").open(newline="", encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))
