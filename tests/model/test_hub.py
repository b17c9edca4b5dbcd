"""Downloads, with a fake in the place of the hub's client."""

import errno

import huggingface_hub
import pytest
from huggingface_hub import constants, errors
from huggingface_hub.utils import filter_repo_objects

from spacy_acos import AcosError
from spacy_acos.model.hub import download

COMMIT = "c0ffee" * 6 + "0123"
CONFIGS = {"config.json", "tokenizer.json", "vocab.txt"}
UNWANTED = {"README.md", "tf_model.h5", "onnx/config.json", "onnx/model.safetensors"}


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Takes a repository's file names or an error. Gives the list that requests are added to."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    folder = tmp_path / "models--acme--encoder/snapshots" / COMMIT

    def start(answer):
        requests = []

        def snapshot_download(name, revision, **patterns):
            requests.append(revision)
            if isinstance(answer, Exception):
                raise answer
            for file in filter_repo_objects(answer, **patterns):
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                (folder / file).touch()
            return str(folder)

        monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
        return requests

    return start


@pytest.mark.parametrize(
    ("wanted", "others"),
    [
        ({"model.safetensors"}, {"pytorch_model.bin", "model.fp16.safetensors"}),
        ({"model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"}, set()),
        ({"pytorch_model.bin"}, {"training_args.bin"}),
        ({"adapter_model.bin"}, set()),
    ],
)
def test_one_copy_of_the_top_level_weights_is_fetched(serve, wanted, others):
    serve(wanted | others | CONFIGS | UNWANTED)
    assert {path.name for path in download("acme/encoder", None).iterdir()} == wanted | CONFIGS


def test_only_a_cached_commit_needs_no_request(serve):
    requests = serve({"model.safetensors", *CONFIGS})
    folder = download("acme/encoder", COMMIT)
    (folder.parents[1] / "refs").mkdir()
    (folder.parents[1] / "refs/main").write_text(COMMIT)
    assert download("acme/encoder", COMMIT) == download("acme/encoder", "main") == folder
    assert requests == [COMMIT, "main"]


def not_cached(cause):
    error = errors.LocalEntryNotFoundError("no cached copy")
    error.__cause__ = cause
    return error


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), "No space left.*HF_HOME"),
        (not_cached(ConnectionError("certificate verify failed")), "certificate.*connection"),
        (errors.HFValidationError("Repo id must be short"), "not a folder.*must be short"),
        (CONFIGS, "no safetensors or PyTorch weights"),
    ],
)
def test_a_failed_download_gives_its_cause(serve, answer, message):
    serve(answer)
    with pytest.raises(AcosError, match=message):
        download("acme/encoder", "v2")
