"""Sentences with a sentiment for each of some given terms: SemEval-2014 and MAMS."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from spacy_acos.doc.char_quad import Range

from ..datasets import fetch

# Each set's files and domain.
SETS = {
    "semeval14-restaurant": ("given-aspect/semeval14-restaurant/{}.json", "restaurant"),
    "semeval14-laptop": ("given-aspect/semeval14-laptop/{}.json", "laptop"),
    "mams": ("given-aspect/mams-terms/{}.xml", "restaurant"),
}


def given_terms(name: str, split: str, copies: str) -> dict[str, dict[Range, str]]:
    """Each sentence, with the sentiment toward each of its terms."""
    is_xml = name == "mams"
    path = fetch(SETS[name][0].format("val" if is_xml and split == "dev" else split), copies)
    sentences: dict[str, dict[Range, str]] = defaultdict(dict)
    for term in _xml_terms(path) if is_xml else json.loads(path.read_bytes()).values():
        if term["polarity"] != "conflict":
            sentences[term["sentence"]][int(term["from"]), int(term["to"])] = term["polarity"]
    return sentences


def _xml_terms(path: Path) -> Iterator[dict[str, str]]:
    for sentence in ElementTree.parse(path).iter("sentence"):
        for term in sentence.iter("aspectTerm"):
            yield term.attrib | {"sentence": sentence.findtext("text", "")}
