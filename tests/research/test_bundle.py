import random
from dataclasses import replace

from research.bundle.calibrate import MOST_FALSE_ALARMS, calibrate
from research.bundle.corpus import REPORTED, held_out_plain, mix
from research.bundle.findings import BENCHMARKS, Case, Cases, calibration_error, false_alarms
from research.datasets import DATASETS
from spacy_acos.char_quad import CharQuad
from spacy_acos.corpus.record import one_sentence
from spacy_acos.formats.codec import ParsedTarget
from spacy_acos.model.extractor import Finding
from spacy_acos.model.spec import Calibration

LABEL = CharQuad(None, "A", None, "positive")


def test_no_scored_sentence_is_trained_on():
    """Every training split is given every dev and test sentence, in another spelling."""
    scored = [(name, split) for name in REPORTED for split in DATASETS[name].splits[1:]]

    def read(name, split):
        if split != "train":
            return [one_sentence("scored", f"it was n't {name} {split} .", [LABEL])]
        leaks = [f"It wasn’t {other.upper()} {part}!" for other, part in scored]
        records = [one_sentence("leak", text, x) for text in leaks for x in ([LABEL], [])]
        records += [one_sentence(name, f"{name} {i}", [LABEL] * (i % 2)) for i in range(60)]
        return [replace(record, domain=DATASETS[name].domain) for record in records]

    trained = [record for part in mix(read).values() for record in part]
    assert {record.origin for record in trained} == {
        *REPORTED,
        "semeval-restaurant",
        "semeval-laptop",
        "uabsa-laptop14",
    }
    held_out = {
        record.text for record in held_out_plain("semeval-laptop", read) if record.origin != "leak"
    }
    assert held_out and not held_out & {record.text for record in trained}


def test_calibration_mends_overconfidence_and_noise():
    rng = random.Random(0)

    def case(domain, is_plain=False):
        probability = rng.random()
        is_right = not is_plain and rng.random() < probability**3
        finding = Finding(ParsedTarget([LABEL._replace(score=probability)]), 0.4 * is_plain)
        return Case(domain, finding, {"key" if is_right else "other"}, {LABEL[:4]: "key"})

    labelled = {domain: [case(domain) for _ in range(300)] for domain in BENCHMARKS}
    plain = [case("food", is_plain=True) for _ in range(50)]
    calibration, everything = (
        calibrate(Cases(labelled, {"plain": plain})),
        sum(labelled.values(), []),
    )
    assert calibration_error(everything, Calibration()) > 0.2
    assert calibration_error(everything, calibration) < 0.05
    assert false_alarms(plain, calibration) <= MOST_FALSE_ALARMS
