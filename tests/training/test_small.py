import csv

import pytest
import spacy

from spacy_acos import AcosError
from spacy_acos.cli.main import run
from spacy_acos.corpus.docs import to_example
from spacy_acos.model.pointer.storing import load_small
from spacy_acos.pipeline.loading import generator_of, load_pipeline
from spacy_acos.training import resuming
from spacy_acos.training.pointer_trainer import PointerTrainer

pytestmark = pytest.mark.filterwarnings("ignore::spacy_acos.AcosWarning")

LABELS = {
    "Der Sattel ist hart.": ("Sattel", "SITZ", "hart", "Mangel"),
    "刹车很灵敏": ("刹车", "BREMSE", "灵敏", "Lob"),
    "Baiskeli hii ina breki nzuri sana kwa kweli": ("breki", "BREMSE", "nzuri", "Lob"),
}


def elements(doc):
    rows = (quad.to_dict() for quad in doc._.quads)
    return [(x["aspect"], x["category"], x["opinion"], x["sentiment"]) for x in rows]


@pytest.mark.slow
@pytest.mark.parametrize("left_out", [(), (1, 2), (3,)])
def test_it_learns_the_users_labels_in_any_language_and_keeps_them(gold, left_out, tmp_path):
    labels = {
        text: tuple(None if at in left_out else x for at, x in enumerate(quad))
        for text, quad in LABELS.items()
    }
    docs = [gold(text, quad, domain="bikes") for text, quad in labels.items()]
    examples = [*map(to_example, docs), to_example(gold("Ich fahre täglich.", domain="bikes"))]
    spacy.util.fix_random_seed(0)
    nlp = load_pipeline("small")
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.002
    for _ in range(20):
        nlp.update(examples, sgd=optimizer)
    nlp.to_disk(tmp_path)
    for trained in (nlp, spacy.load(tmp_path)):
        assert generator_of(trained).domains == ("bikes",)
        assert list(map(elements, trained.pipe(labels))) == [[quad] for quad in labels.values()]


def test_a_label_that_was_not_initialized_is_named(gold):
    doc = gold("Der Sattel ist hart.", LABELS["Der Sattel ist hart."], domain="general")
    with pytest.raises(AcosError, match="does not know 'Mangel'.*nlp.initialize"):
        load_pipeline("small").update([to_example(doc)])


@pytest.mark.slow
def test_foreign_labels_start_from_it_and_a_killed_run_goes_on(
    tmp_path, monkeypatch, capsys, kill_at_step
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(resuming, "SECONDS_BETWEEN_SAVES", 0)
    # Only some of the rows have a category.
    rows = [
        [f"Der Sattel {i} ist sehr hart.", "Sattel", "SITZ" if i % 4 else "", "hart", "negative"]
        for i in range(12)
    ]
    with open("labels.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["text", "aspect", "category", "opinion", "sentiment"], *rows])
    command = ["train", "labels.csv", "--epochs", "2", "--device", "cpu", "-o"]
    assert run([*command, "whole"]) == 0
    assert "from the model small" in capsys.readouterr().err
    kill_at_step(PointerTrainer, 3)
    assert [run([*command, "broken"]) for _ in range(2)] == [130, 0]
    assert "Going on from step 2 of 4" in capsys.readouterr().err
    paths = (tmp_path / x / "acos_generator/model/small.safetensors" for x in ("whole", "broken"))
    whole, broken = (load_small(path).state_dict() for path in paths)
    assert all(whole[name].equal(broken[name]) for name in whole)
    found = elements(spacy.load("whole")("Der Sattel ist hart."))
    assert found == [("Sattel", "SITZ", "hart", "negative")]
