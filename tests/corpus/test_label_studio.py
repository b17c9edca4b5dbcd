import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_acos import AcosError
from spacy_acos.corpus.label_studio import to_task
from spacy_acos.corpus.reading import read_records
from spacy_acos.doc.char_quad import CharQuad

TEXT = "😀 Cold soup.\nNever again."
COLD, SOUP, BOTH, SECOND = (2, 6), (7, 11), (7, 18), (13, 25)


def as_dict(quad):
    fields = {"category": quad.category, "sentiment": quad.sentiment, "score": 0.5}
    for name, chars in (("aspect", quad.aspect), ("opinion", quad.opinion), ("sent", SECOND)):
        fields |= dict(zip((f"{name}_start", f"{name}_end"), chars or (None, None), strict=True))
    return fields


def exported(*annotations, **data):
    done = [
        {"result": x, "was_cancelled": False} if isinstance(x, list) else x for x in annotations
    ]
    return {"id": 7, "data": data or {"text": TEXT}, "annotations": done, "predictions": [3]}


def results(*quads):
    return to_task(TEXT, list(map(as_dict, quads)), {})["predictions"][0]["result"]


def region(name, kind, value, chars=SOUP, **more):
    place = {"start": chars[0], "end": chars[1]} if chars else {}
    fields = {"id": str(chars), "from_name": name, "to_name": "text", "type": kind}
    return fields | {"value": {**place, kind: value, **more}}


terms = st.sampled_from([None, COLD, SOUP, BOTH])
categories = st.sampled_from(["FOOD", "positive vibes", "opinion"])
any_quad = st.tuples(terms, categories, terms, st.sampled_from(["negative", "5 stars"])).map(
    lambda parts: CharQuad(*parts)
)


@settings(max_examples=60)
@given(quads=st.sets(any_quad, max_size=6))
def test_any_quads_come_back_whole(tmp_path_factory, quads):
    path = tmp_path_factory.getbasetemp() / "export.json"
    path.write_text(json.dumps([exported(results(*quads))]))
    (record,), _ = read_records(path)
    assert sorted(record.all_quads, key=repr) == sorted(quads, key=repr)
    assert all(sentence[:2] == SECOND for sentence in record.sentences)


def test_a_task_fits_the_config_in_the_docs():
    config = ElementTree.parse(Path(__file__).parents[2] / "assets/label-studio.xml").getroot()
    controls = {tag.get("name"): tag for tag in config}
    pairs = [(SOUP, COLD), (SOUP, None), (None, COLD), (None, None)]
    quads = [CharQuad(aspect, "PRICE", opinion, "negative") for aspect, opinion in pairs]
    for result in (x for x in results(*quads) if x["type"] != "relation"):
        control = controls[result["from_name"]]
        assert (control.tag.lower(), control.get("toName")) == (result["type"], result["to_name"])
        assert result["value"][result["type"]][0] in [option.get("value") for option in control]
    assert controls["text"].get("value") == "$text"


def test_the_tasks_data_is_kept(read):
    task = to_task(TEXT, [], {"text": "a title", "domain": "inn"})
    assert task["data"] == {"text": TEXT, "input_text": "a title", "domain": "inn"}
    (record,) = read("a.json", [exported([], **task["data"])]).records
    assert (record.text, record.domain, record.all_quads) == (TEXT, "inn", [])


def test_tasks_that_nobody_submitted_are_not_no_opinion(read):
    skipped = exported({"result": [], "was_cancelled": True})
    found = read("a.json", [skipped, exported(), exported([])])
    assert len(found.records) == 1 and "Left out 2 tasks" in found.said
    with pytest.raises(AcosError, match="not submitted"):
        read("a.json", [to_task(TEXT, [], {})])


def test_annotations_must_agree_or_have_a_ground_truth(read):
    one, other = (results(CharQuad(SOUP, "FOOD", None, x)) for x in ("bad", "good"))
    tasks = [exported(one, one), exported(one, {"result": other, "ground_truth": True})]
    found = read("a.json", [*tasks, exported(one, [])])
    assert [quad[3] for quad in found.quads] == ["bad", "good"]
    assert "annotations of task 7 differ" in found.faults[0]


@pytest.mark.parametrize(
    ("result", "quad"),
    [
        (
            [region("label", "labels", ["FOOD-bad-negative"])],
            ("soup", "FOOD-bad", None, "negative"),
        ),
        ([region("opinion", "labels", ["NEG"], COLD)], (None, None, "Cold", "NEG")),
        (
            [region("aspect", "labels", ["FOOD"]), region("sentiment", "rating", 2)],
            ("soup", "FOOD", None, "2"),
        ),
        ([region("category", "taxonomy", [["FOOD", "HEAT"]])], ("soup", "FOOD#HEAT", None, None)),
        ([region("mood", "choices", ["Negative"], None)], (None, None, None, "Negative")),
        ([region("x", "labels", ["Aspect"], (8, 12), text="soup")], ("soup", None, None, None)),
        ([region("x", "labels", ["Aspect"], (6, 11), text=" soup")], ("soup", None, None, None)),
        (
            [region("x", "labels", ["Aspect"], BOTH, text="soup.\\nNever")],
            ("soup.\nNever", None, None, None),
        ),
    ],
)
def test_other_configs_and_releases(read, result, quad):
    found = read("a.json", [exported(result, review=TEXT)])
    assert (found.quads, found.faults) == ([quad], [])


def test_a_label_lands_on_the_field_that_was_shown(read):
    data = {"text": "A title for it", "body": TEXT}
    span = region("x", "labels", ["Aspect"], text="soup")
    assert read("a.json", [exported([span], **data)]).quads == [("soup", None, None, None)]
    tasks = [exported([region("sentiment", "choices", ["negative"], None)], **data)]
    with pytest.raises(AcosError, match="--text-column: 'text', 'body'"):
        read("a.json", tasks)
    assert read("a.json", tasks, text_column="body").records[0].text == TEXT


def test_a_copy_of_the_text_or_a_title_is_no_rival(read):
    task = exported([], text=TEXT, review=TEXT, title="Cold")
    assert read("a.json", [task]).records[0].text == TEXT


def test_labels_on_two_texts_are_not_mixed(read):
    tones = {"title": "positive", "body": "negative"}
    result = [region("sentiment", "choices", [x], None) | {"to_name": n} for n, x in tones.items()]
    tasks = [exported(result, title="Nice", body=TEXT)]
    with pytest.raises(AcosError, match="several texts"):
        read("a.json", tasks)
    assert read("a.json", tasks, text_column="body").quads == [(None, None, None, "negative")]


def test_a_correction_that_is_unclear_is_a_fault(read):
    linked = results(CharQuad(SOUP, "FOOD", COLD, "negative"))
    contrary = region("sentiment", "choices", ["positive"]) | {"id": linked[0]["id"]}
    unknown = region("verdict", "choices", ["unhappy"], None)
    found = read("a.json", [exported(x) for x in (linked[:-1], [*linked, contrary], [unknown])])
    causes = ("'soup' has no link", "differ in their sentiment", "nothing in verdict is a quad")
    assert all(cause in fault for cause, fault in zip(causes, found.faults, strict=True))
