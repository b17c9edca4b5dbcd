from math import log

import pytest

from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.formats.codec import ParsedTarget
from spacy_acos.model.calibration import Calibration, Candidates
from spacy_acos.model.weighing import Evidence, weigh

WEIGHTS = {"bias": -1, "T5, has it": 1, "share of beams": 2, "silence, by the pointer": 1}
COLD_SOUP = CharQuad((0, 4), "FOOD", (9, 13), "negative", 0.6)
KIND_STAFF = CharQuad((20, 25), "SERVICE", (30, 34), "positive", 0.6)


def weighed(written, *beams, notes=(), tabled=()):
    pointed = [(log(share), ParsedTarget(quads)) for share, quads in beams]
    by_t5, by_tables = ParsedTarget(written, [*notes]), ParsedTarget([*tabled])
    evidence = Evidence(Candidates(by_t5, 0.9), pointed, 0.2, Candidates(by_tables, 0.5), False)
    return weigh(evidence, WEIGHTS | ({"tables, log odds": 0.5} if tabled else {}))


def test_a_quad_that_both_find_outweighs_one_that_only_one_finds():
    found = weighed([COLD_SOUP], (1, [COLD_SOUP, KIND_STAFF]))
    assert [quad[:4] for quad in found.target.quads] == [COLD_SOUP[:4], KIND_STAFF[:4]]
    assert [quad.score for quad in found.target.quads] == pytest.approx([0.881, 0.731], abs=1e-3)
    assert found.no_opinion_probability == pytest.approx(0.2)


@pytest.mark.parametrize(
    "change",
    [{"sentiment": "positive"}, {"category": "PRICE"}, {"aspect": None}, {"opinion": None}],
)
def test_of_two_tries_at_one_opinion_the_likelier_stays(change):
    found = weighed([COLD_SOUP._replace(**change)], (1, [COLD_SOUP]))
    assert [quad[:4] for quad in found.target.quads] == [COLD_SOUP[:4]]


def test_two_aspects_may_share_an_opinion_where_one_reading_has_both():
    both = [COLD_SOUP, COLD_SOUP._replace(aspect=(5, 8))]
    assert len(weighed(both, (1, both[:1])).target.quads) == 2


def test_the_tables_add_the_items_of_a_list_that_both_decoders_missed():
    items = [COLD_SOUP._replace(aspect=(at, at + 2), score=0.9) for at in (0, 3, 6)]
    found = weighed(items[:1], (1, items[:1]), tabled=items)
    assert [quad[:4] for quad in found.target.quads] == [quad[:4] for quad in items]


@pytest.mark.parametrize("change", [{"category": "PRICE"}, {"aspect": (0, 8)}, {"aspect": None}])
def test_the_tables_give_one_opinion_once(change):
    found = weighed([], (1, []), tabled=[COLD_SOUP, COLD_SOUP._replace(score=0.4, **change)])
    assert [quad[:4] for quad in found.target.quads] == [COLD_SOUP[:4]]


@pytest.mark.parametrize(("doubt", "count"), [("category", 4), ("sentiment", 3)])
def test_one_of_many_opinions_is_kept_where_only_its_category_is_in_doubt(doubt, count):
    doubtful = [COLD_SOUP._replace(score=0.15, **{doubt: label}) for label in "abcde"]
    others = [KIND_STAFF.shift(20 * at) for at in range(3)]
    found = weighed(others, (1, others), tabled=[*others, *doubtful])
    calibration = Calibration(least_probability=0.3)
    assert len(calibration.select(found, "cafe", None).quads) == count
    assert len(calibration.select(found, "cafe", 0.3).quads) == 3


def test_an_item_of_a_list_gets_no_second_category_for_being_sure():
    items = [COLD_SOUP._replace(score=0.9).shift(20 * at) for at in range(4)]
    second = items[0]._replace(category="PRICE")
    found = weighed(items, (1, items), (0.01, [*items, second]), tabled=items)
    assert [quad.category for quad in found.target.quads] == ["FOOD"] * 4


def test_a_passage_that_the_pointer_decoder_read_to_its_end_is_not_cut_short():
    assert not weighed([COLD_SOUP], (1, [COLD_SOUP]), notes=[{"kind": "truncated"}]).target.notes
