from spacy_acos.corpus.docs import write_docs
from spacy_acos.training.schedule import warmup_decay


def test_the_schedule_spans_the_epochs(gold, tmp_path):
    write_docs([gold("Cold soup.")] * 3, tmp_path / "train.spacy")
    rates = list(
        warmup_decay(1.0, str(tmp_path / "train.spacy"), epochs=3, batch_size=2, warmup=0.3)
    )
    assert rates == [0.5, 1.0, 1.0, 0.75, 0.5, 0.25]
