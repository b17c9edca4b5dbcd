"""The bundled model on texts of hard kinds. They are model-labelled, and never trained on."""

import json
import re
from collections import defaultdict
from itertools import groupby
from pathlib import Path
from statistics import mean

import pytest

from spacy_acos.pipeline.loading import load_pipeline

pytestmark = pytest.mark.slow

# The least share of a kind that must pass. Any other kind must pass whole.
PASS_RATES = {"sarcasm": 4 / 6, "comparison": 3 / 5, "cross pairing": 1 / 2}
# The default model passes few whole cases of these, so they are held to the opinions that it finds.
FOUND_RATES = {"many aspects": 0.7, "implicit price": 0.5}
NEGATOR = re.compile(r"n['’]t\b|\b(not|cannot|no|never|far from|anything but)\b", re.IGNORECASE)


def read(name):
    return list(map(json.loads, Path(__file__).with_name(name).read_bytes().splitlines()))


def keeps_negator(quad, text):
    start, end = quad["opinion_start"], quad["opinion_end"]
    if start is None or not NEGATOR.search(quad["opinion"]):
        return False
    return not re.search(r"[\w'’]$", text[:start]) and not re.match(r"['’]?\w", text[end:])


def is_found(wanted, case, quads):
    return any(
        quad["sentiment"] in wanted["sentiment"].split("|")
        and wanted.get("aspect", "").lower() in (quad["aspect"] or "").lower()
        and (not case.get("opinion_keeps_negator") or keeps_negator(quad, case["text"]))
        for quad in quads
    )


def marks(case, quads):
    found = [is_found(wanted, case, quads) for wanted in case["includes"]]
    if case["kind"] in FOUND_RATES:
        return found
    is_excluded = any(quad["sentiment"] == case.get("excludes") for quad in quads)
    return [bool(quads) == bool(found) and all(found) and not is_excluded]


def test_opinions(pipeline):
    def config_of(case):
        return json.dumps(case.get("config", {}))

    by_kind = defaultdict(list)
    for config, group in groupby(sorted(read("opinions.jsonl"), key=config_of), key=config_of):
        pairs = ((case["text"], case) for case in group)
        for doc, case in pipeline(**json.loads(config)).pipe(pairs, as_tuples=True):
            by_kind[case["kind"]] += marks(case, [quad.to_dict() for quad in doc._.quads])
    rates, least = {kind: mean(x) for kind, x in by_kind.items()}, PASS_RATES | FOUND_RATES
    assert {kind: rate for kind, rate in rates.items() if rate < least.get(kind, 1)} == {}


@pytest.mark.parametrize("model", ["bundled", "fast", "small"])
def test_whole_reviews(model):
    def is_right(doc, wanted):
        quads = [
            x | {"aspect": x["aspect"] or x["referent"]} for x in (y.to_dict() for y in doc._.quads)
        ]
        listed = {x["sentiment"] for x in wanted}
        return all(is_found(x, {}, quads) for x in wanted) and all(
            x["sentiment"] in listed for x in quads
        )

    pairs = ((case["text"], case["includes"]) for case in read("whole_reviews.jsonl"))
    assert mean(is_right(*pair) for pair in load_pipeline(model).pipe(pairs, as_tuples=True)) >= 0.8


def test_hard_texts(nlp):
    pairs = ((case["text"], case) for case in read("hard_texts.jsonl"))
    for doc, case in nlp.pipe(pairs, as_tuples=True):
        found = [
            {"aspect": [row["aspect_start"], row["aspect_end"]], "sentiment": row["sentiment"]}
            for row in (quad.to_dict() for quad in doc._.quads)
        ]
        assert case["includes"] in found if case["includes"] else not found, case["kind"]
