import json
import random
from dataclasses import replace

import pytest

from research.bundle import general
from research.bundle.calibrate import MOST_SILENT, calibrate
from research.bundle.cases import calibration_error
from research.bundle.corpus import SHARES, mix
from research.bundle.domain_words import count_domain_words
from research.bundle.sources import BENCHMARKS, Sources
from research.datasets import DATASETS, _assets
from spacy_acos.corpus.record import one_sentence
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.formats.codec import ParsedTarget
from spacy_acos.model.calibration import Calibration, Candidates
from spacy_acos.model.checkpoint import Checkpoint
from spacy_acos.training.cases import Case, false_alarms, silent_share

QUAD = CharQuad(None, "A", (0, 1), "negative")


@pytest.fixture
def sources():
    """Every training split is given every dev and test sentence, in another spelling."""
    scored = [(n, s) for n in (*BENCHMARKS.values(), "general", "written") for s in ("dev", "test")]

    def read(name, split):
        if split != "train":
            return [one_sentence("scored", f"it was n't leaked {name} {split} .", [QUAD])]
        leaks = [f"It wasn’t LEAKED {other.upper()} {part}!" for other, part in scored]
        records = [one_sentence("leak", text, x) for text in leaks for x in ([QUAD], [])]
        records += [one_sentence(name, f"{name} text {i}", [QUAD] * (i % 2)) for i in range(60)]
        domain = DATASETS[name].domain if name in DATASETS else "general"
        return [replace(record, domain=domain) for record in records]

    return Sources(read, lambda s: {"banks": read("general", s)}, lambda s: read("written", s))


def test_no_scored_sentence_is_trained_on_or_counted(sources):
    origins = {record.origin for part in mix(sources, 5000).values() for record in part}
    assert origins == {
        *BENCHMARKS.values(),
        "general",
        "written",
        "semeval-restaurant",
        "oats-hotels",
    }
    counts = count_domain_words(sources)
    assert set(counts) == {*BENCHMARKS, "general", "general/banks"}
    assert all("text" in words and "leaked" not in words for words in counts.values())


def test_the_mix_has_its_size_and_repeats_evenly(sources):
    mixed = mix(sources, 1000)
    assert {name: len(part) / 1000 for name, part in mixed.items()} == pytest.approx(SHARES)
    assert sum(map(len, mixed.values())) == 1000
    texts = [record.text for record in mixed["written"]]
    assert {texts.count(text) for text in texts} == {3, 4}


def test_stand_off_labels_take_their_text_from_the_source(tmp_path, monkeypatch):
    (tmp_path / "general").mkdir()
    (tmp_path / "r.csv").write_bytes('id,text\r\n1,"Café ""slow"""\r\n'.encode())
    quads = [[[0, 4], "WAITING", [6, 10], "negative"]]
    row = {"source": "r.csv", "field": "cafes", "text": [[12, 18], [19, 24], "."], "quads": quads}
    (tmp_path / "general/dev.jsonl").write_text(json.dumps(row))
    monkeypatch.setattr(general, "ASSETS", tmp_path)
    monkeypatch.setattr(general, "fetch", lambda file, copies: tmp_path / file)
    (record,) = general.general_sentences("dev")["cafes"]
    assert (record.text, record.domain) == ('Café "slow".', "general")
    assert record.all_quads == [CharQuad((0, 4), "WAITING", (6, 10), "negative")]


def test_the_stand_off_labels_hold_no_words_and_name_pinned_sources():
    pinned = {asset["path"] for asset in _assets().values()}
    for path in (general.ASSETS / "general").glob("*.jsonl"):
        rows = list(map(json.loads, path.read_bytes().splitlines()))
        assert {row["source"] for row in rows} <= pinned
        marks = "".join(x for row in rows for x in row["text"] if isinstance(x, str))
        assert not any(map(str.isalnum, marks))


def test_the_written_sentences_use_their_domains_labels():
    domains = Checkpoint.find("bundled").spec().domains
    for record in general.written_sentences("train"):
        assert {quad.category for quad in record.all_quads} <= {*domains[record.domain].categories}


def test_calibration_mends_overconfidence_and_puts_recall_first():
    rng = random.Random(0)

    def case(domain, is_plain=False):
        probability = rng.random()
        is_right = rng.random() < probability**3
        gold = set() if is_plain else {(None, "A" if is_right else "B", "x", "negative")}
        no_opinion = rng.betavariate(*((3, 1) if is_plain else (1, 2 if domain == "book" else 6)))
        target = ParsedTarget([QUAD._replace(score=probability)])
        return Case(domain, "x", gold, [Candidates(target, no_opinion)])

    dev = {name: [case(name) for _ in range(150)] for name in ("general", "restaurant", "laptop")}
    dev["book"] = [case("book") for _ in range(100)]
    dev["general"] += [case("general", is_plain=True) for _ in range(50)]
    calibration, everything = calibrate(dev), sum(dev.values(), [])
    assert calibration_error(everything, Calibration()) > 0.2
    assert calibration_error(everything, calibration) < 0.07
    assert all(silent_share(cases, calibration) <= MOST_SILENT for cases in dev.values())
    assert false_alarms(dev["general"], calibration) <= 0.3
    assert calibration.no_opinion_cuts["book"] > calibration.no_opinion_cuts[""]
