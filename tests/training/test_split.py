import pytest

from spacy_acos import AcosError, AcosWarning
from spacy_acos.corpus.record import Record, quads_of
from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.training.schedule import T5_EPOCHS, Plan
from spacy_acos.training.split import hold_out, split_labels


def review(text, category="A"):
    return Record("file", text, [CharQuad(None, category, (0, 1), "negative")])


@pytest.mark.parametrize("seed", range(5))
def test_copies_stay_together_and_every_category_is_trained_on(seed):
    records = [review(f"text {i}", f"rare {i}" if i < 20 else "A") for i in range(50)]
    records += [review(f"TEXT  {i}") for i in range(20, 50)]
    train, dev = hold_out(records, seed)
    assert len(train) + len(dev) == 80 and len(dev) == 20
    numbers = [{record.text.split()[1] for record in side} for side in (train, dev)]
    assert not numbers[0] & numbers[1]
    assert {quad.category for quad in quads_of(dev)} == {"A"}


def test_the_order_of_the_rows_does_not_choose_the_dev_set():
    records = [review(f"text {i}") for i in range(30)]
    held = [{x.text for x in hold_out(rows, 0)[1]} for rows in (records, records[::-1])]
    assert held[0] == held[1]


def test_too_few_texts():
    with pytest.raises(AcosError, match="1 distinct text. Training needs at least 10"):
        hold_out([review("same")] * 30, 0)


def test_texts_that_lack_a_category_are_faults_for_t5_and_never_dev_texts():
    records = [review(f"text {i}", "A" if i % 2 else None) for i in range(40)]

    def split(needs_categories, skip_bad=False):
        return split_labels(
            records, None, "bikes", 0, needs_categories=needs_categories, skip_bad=skip_bad
        )

    train, dev, _ = split(False)
    assert len(train) + len(dev) == 40 and {x.category for x in quads_of(dev)} == {"A"}
    with pytest.raises(AcosError, match="file: a quad has no category"):
        split(True)
    with pytest.warns(AcosWarning, match="Skipping 20"):
        assert [len(side) for side in split(True, skip_bad=True)[:2]] == [16, 4]


def test_a_batch_counts_sentences_and_more_data_gets_fewer_epochs():
    assert Plan.of(reviews=200, sentences=200, epochs=T5_EPOCHS.on(200)) == (8, 8, 200)
    assert Plan.of(reviews=200, sentences=800, epochs=T5_EPOCHS.on(800)) == (4, 2, 400)
    assert Plan.of(reviews=3, sentences=90, epochs=2) == (2, 1, 6)
