"""Running a pipeline on gold Docs, and scoring it."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..atomic import is_same_file, replacing
from ..corpus.docs import read_examples
from ..doc.char_quad import TERMS
from ..errors import AcosError
from ..pipeline.loading import generator_of
from .gold import gold_windows

FORMAT_VERSION = 1


def predict(nlp: Language, examples: Iterable[Example]) -> list[Example]:
    """`examples` as `nlp` reads them: in the gold's domain, if it knows that and is set to none."""
    examples, known = list(examples), generator_of(nlp).loaded_model.spec.domains

    def blank_copy(example: Example) -> Doc:
        doc, domain = example.predicted.copy(), example.reference._.acos_domain
        if domain in known:
            doc._.acos_domain = domain
        return doc

    docs = nlp.pipe(map(blank_copy, examples))
    return [Example(doc, example.reference) for doc, example in zip(docs, examples, strict=True)]


def evaluate(nlp: Language, examples: Iterable[Example]) -> dict[str, Any]:
    component = generator_of(nlp)
    component.counts.clear()
    predicted = predict(nlp, examples)
    scores = component.score(predicted)
    if scores["acos_f"] is None:
        raise AcosError("The corpus has no gold quads. Make it with `spacy-acos convert`.")
    return {**scores, "counts": dict(component.counts), "changes": list(_changes(predicted))}


def evaluate_corpus(nlp: Language, corpus: Path, output: Path | None) -> dict[str, Any]:
    """The scores of `nlp` on `corpus`, which are also written to any `output` as JSON."""
    # Scores replace earlier scores unasked, so they must never land on a corpus.
    if output and is_same_file(output, corpus):
        raise AcosError(f"{output} is the input. Name another output.")
    if output and (output.suffix.lower() == ".spacy" or output.is_dir()):
        raise AcosError(f"The scores are JSON. Name a .json file, not {output}.")
    scores = evaluate(nlp, read_examples(corpus, nlp))
    if output:
        with replacing(output) as path:
            path.write_text(json.dumps({"format_version": FORMAT_VERSION, **scores}, indent=1))
    return scores


def _changes(examples: Iterable[Example]) -> Iterable[dict[str, str]]:
    """As GAS's table 5: the element before and after normalisation, and its gold values."""
    for example in examples:
        for note in example.predicted._.acos_notes:
            if note["kind"] != "normalized":
                continue
            element, text = note["element"], example.reference.text
            values = [
                text[slice(*value)] if element in TERMS else value
                for window in gold_windows(example.reference)
                for quad in window.quads
                if window.start < note["sent_end"] and (value := getattr(quad, element))
                if window.end > note["sent_start"]
            ]
            change = {name: note[name] for name in ("element", "before", "after")}
            yield {**change, "gold": "; ".join(dict.fromkeys(values))}
