import json
from functools import cache
from zlib import crc32

import numpy as np
import pytest

from spacy_acos.cli.main import run
from spacy_acos.report import asked
from spacy_acos.runs import answers
from spacy_acos.topics import encoder
from spacy_acos.topics.asking import CharAnswer, joint_sentiment

# aspect, opinion, category, sentiment
POINTS = {
    "slow": ("repair", "slow", "WAITING", "negative"),
    "crash": ("app", "broken", "RELIABILITY", "negative"),
    "dear": ("helmet", "overpriced", "PRICE", "negative"),
    "awful": ("shop", "awful", "OVERALL", "negative"),
    "kind": ("staff", "kind", "SERVICE", "positive"),
    "okay": ("coffee", "okay", "QUALITY", "neutral"),
}


@pytest.fixture(autouse=True)
def unrelated_words(monkeypatch):
    """In place of the encoders: no two phrases are alike, so topics go by their words alone."""

    @cache
    def vector(phrase):
        return np.random.default_rng(crc32(phrase.encode())).normal(size=encoder.WIDTH)

    def embed(phrases, _):
        return encoder.unit(np.array([vector(phrase) for phrase in phrases]))

    monkeypatch.setattr(encoder, "_embed", embed)


@pytest.fixture
def record():
    """Makes a record with a sentence for each point, which is a key of POINTS or a tuple."""

    def make(*points, opening="I came by.", score=0.6, **columns):
        text, quads = opening, []
        for point in points:
            aspect, opinion, category, sentiment = POINTS.get(point, point)
            sent, start = f"The {aspect} was {opinion}.", len(text) + 1
            text = f"{text} {sent}"
            quads.append({
                "aspect": aspect, "aspect_start": start + 4, "aspect_end": start + 4 + len(aspect),
                "category": category, "opinion": opinion,
                "opinion_start": len(text) - 1 - len(opinion), "opinion_end": len(text) - 1,
                "sentiment": sentiment, "score": score,
                "sent": sent, "sent_start": start, "sent_end": len(text),
            })  # fmt: skip
        return {"text": text, **columns, "domain": "general", "quads": quads}

    return make


@pytest.fixture
def shops(record):
    """Twelve months of four branches. Mill's repairs are slow, and the app breaks in September."""
    records = []
    for i in range(240):
        month, branch = 1 + i // 20, ("Mill", "Park", "Hill", "Quay")[i % 4]
        points = ["kind"] * (i % 3 == 0) + ["dear"] * (i % 7 == 0) + ["okay"] * (i % 11 == 0)
        points += ["awful"] * (i % 13 == 0) + ["slow", "slow"] * (i % 8 == 0)
        points += ["crash"] * (month >= 9 and i % 5 < 2)
        stars = 5 - 2 * ("slow" in points) - ("crash" in points) - (i % 5 == 4)
        day = f"2026-{month:02}-{1 + i % 20 * (14 if month == 12 else 27) // 19:02}"
        columns = {"id": f"r{i}", "date": day, "branch": branch, "stars": stars}
        records.append(record(*points, opening=f"Visit {i}.", **columns))
    return records


@pytest.fixture
def report(tmp_path):
    """Runs the command on records, and gives the JSON. The page is report.html in tmp_path."""

    def make(records, *flags, code=0):
        source, summary = tmp_path / "results.jsonl", tmp_path / "summary.json"
        source.write_text("\n".join(map(json.dumps, records)))
        outputs = ["-o", str(tmp_path / "report.html"), "--json", str(summary), "--overwrite"]
        assert run(["report", str(source), *outputs, *flags]) == code
        return json.loads(summary.read_bytes()) if code < 2 else None

    return make


@pytest.fixture
def matching_by_word(monkeypatch):
    """In place of the matching: a topic is its own word, and the quads with that aspect."""

    def answer(review, word):
        places = tuple(at for at, quad in enumerate(review.quads) if quad["aspect"] == word)
        sentiment = joint_sentiment(review.quads[at]["sentiment"] for at in places)
        if (start := review.text.find(word)) < 0:
            return CharAnswer(sentiment if places else None, 1, places)
        return CharAnswer(sentiment, 1, places, (start, start + len(word)))

    def answer_questions(reviews, questions):
        return [[answer(review, word) for word in questions] for review in reviews]

    for module in (answers, asked):
        monkeypatch.setattr(module, "answer_questions", answer_questions)
