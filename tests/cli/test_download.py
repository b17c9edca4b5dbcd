import pytest

from spacy_acos import AcosError, __version__
from spacy_acos.model.loaded import LoadedModel
from spacy_acos.topics import encoder


@pytest.fixture
def fetched(monkeypatch):
    names = []
    monkeypatch.setattr(LoadedModel, "fetch", lambda self: names.append(self.settings.model))
    monkeypatch.setattr(encoder, "fetch", lambda: names.append("encoders"))
    return names


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", ["bundled", "encoders"]),
        ("--model fast --no-encoders", ["fast"]),
        ("--categories soup,price --no-encoders", ["bundled", "encoders"]),
    ],
)
def test_all_that_the_options_need_is_fetched(cli, fetched, flags, expected):
    cli(f"download {flags}")
    assert fetched == expected


def test_a_failed_fetch_is_no_success(cli, fetched, monkeypatch):
    def fail():
        raise AcosError("There is no network.")

    monkeypatch.setattr(encoder, "fetch", fail)
    assert cli("download", 2).err == "Error: There is no network.\n"


def test_the_version(cli, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli("--version")
    assert capsys.readouterr().out == f"{__version__}\n"


def test_a_report_reads_nothing_where_foreign_text_needs_a_download(cli, model, monkeypatch):
    def offline(name, *_):
        raise AcosError("There is no network.")

    monkeypatch.setattr("spacy_acos.model.hub.download", offline)
    monkeypatch.setattr(LoadedModel, "is_ready", False)
    cli("report in.csv --no-topics R")
    model.domains.clear()
    with open("in.csv", "a", encoding="utf-8") as file:
        file.write("5,1,Die Suppe war leider nicht warm.\n")
    assert "spacy-acos download" in cli("report in.csv -o other.html --no-topics R", 2).err
    assert not model.domains
