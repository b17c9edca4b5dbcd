import pytest

from spacy_acos.model.t5.spelling import Speller

COMMON = ["awful", "heating", "lagging", "manner", "score", "slow", "stale", "state", "station"]
USES = dict.fromkeys(COMMON, 20)
SPELLER = Speller({"a": USES | {"hate": 1, "tepid": 2}}, is_piece={"manor", "banner"}.__contains__)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("awfull", "awful"), ("afwul", "awful"), ("slooow", "slow"), ("stasion", "station"),
     ("lagin", "lagin"), ("laggin", "lagging"), ("staton", "station")],
)  # fmt: skip
def test_one_slip_is_mended(typed, meant):
    assert SPELLER.mend(typed) == meant


@pytest.mark.parametrize("word", ["stale", "manor", "scorn", "hating", "tepdi", "stäte", "slw"])
def test_a_real_word_or_a_doubtful_slip_stays(word):
    assert SPELLER.mend(word) == word
