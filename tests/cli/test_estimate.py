from itertools import count

import pytest

from spacy_acos.runs import job


@pytest.mark.parametrize(
    ("rows", "options", "advice"),
    [(9, "", ["about 18 minutes"]), (4, "", []), (9, "--model fast", [])],
)
def test_a_long_run_says_once_how_long_it_will_take(
    cli, monkeypatch, tmp_path, rows, options, advice
):
    monkeypatch.setattr(job, "monotonic", count(step=120).__next__)
    (tmp_path / "long.txt").write_text("The soup was cold.\n" * rows)
    said = cli(f"extract long.txt R {options}").err
    assert said.count("--model fast") == bool(advice)
    assert all(words in said for words in advice)
