import json
import math
from dataclasses import replace

import pytest

from spacy_acos import AcosError
from spacy_acos.model.calibration import Calibration
from spacy_acos.model.spec import ModelSpec

SCHEME = {"categories": {"SEAT": "the seat"}, "sentiments": ["bad"], "elements": ["category"]}


@pytest.fixture
def folder(spec, tmp_path):
    spec.save(tmp_path)
    return tmp_path


def test_a_spec_comes_back_whole_even_from_a_windows_editor(spec, tmp_path):
    fitted = {"greedy": Calibration(0.5, {"": -1}), "vote": Calibration(no_opinion_cuts={"": 0.1})}
    spec = replace(spec, calibration=fitted, domain_words={"bikes": {"sillín": 2}})
    for name, content in spec.to_files().items():
        (tmp_path / name).write_text(content, "utf-8-sig", newline="\r\n")
    assert ModelSpec.load(tmp_path) == spec
    assert ModelSpec.load(tmp_path).to_files() == spec.to_files()


@pytest.mark.parametrize("name", ["acos.json", "domain_words.json"])
@pytest.mark.parametrize("content", [None, b"", b'{"a": ', b"[]", b"\xff\x00\xfe", b'{"a": "b"}'])
def test_a_missing_or_unreadable_file_is_named(folder, name, content):
    (folder / name).unlink()
    if content is not None:
        (folder / name).write_bytes(content)
    with pytest.raises(AcosError, match=f"{name} is {'missing' if content is None else 'damaged'}"):
        ModelSpec.load(folder)


def test_each_missing_field_is_named(folder):
    fields = json.loads((folder / "acos.json").read_bytes())
    for name in ("format_version", "formats", "domains", "max_target_length", "calibration"):
        (folder / "acos.json").write_text(
            json.dumps({k: fields[k] for k in fields.keys() - {name}})
        )
        with pytest.raises(AcosError, match=f"acos.json is damaged: {name}: "):
            ModelSpec.load(folder)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format_version": "one"}, "format_version: .* integer"),
        ({"format_version": 99, "domains": None}, "Upgrade"),
        ({"formats": []}, "formats: .* at least 1 item"),
        ({"formats": ["spacy-acos.Nat.v1"]}, "formats.0: .* dictionary"),
        ({"max_target_length": 0}, "max_target_length: .* greater than 0"),
        ({"decoder": "t6"}, "decoder: .*pointer"),
        ({"language": ["en"]}, "language"),
        ({"domains": {}}, "no domain"),
        ({"domains": {"d": SCHEME | {"categories": ["SEAT"]}}}, "domains.d.categories"),
        ({"domains": {"d": SCHEME | {"sentiments": "bad"}}}, "domains.d.sentiments"),
        ({"domains": {"d": SCHEME | {"elements": ["aspects"]}}}, "domains.d.elements"),
        ({"domains": {"d": SCHEME | {"listed": "hidden"}}}, "domains.d.listed"),
        ({"domains": {"d": SCHEME | {"lsted": False}}}, "lsted"),
        ({"calibration": {"greedy": {"slope": "1"}}}, "calibration.greedy"),
        ({"calibration": {"greedy": {"intercepts": {"": math.nan}}}}, "nan is not a number"),
        ({"calibration": {"greedy": {"slop": 1}}}, "calibration.greedy.slop"),
    ],
)
def test_a_wrong_value_is_named(folder, edit_json, fields, message):
    edit_json(folder / "acos.json", **fields)
    with pytest.raises(AcosError, match=message):
        ModelSpec.load(folder)
