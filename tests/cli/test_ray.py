import json
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import psutil
import pyarrow
import pytest
from huggingface_hub.constants import HF_HOME

from spacy_acos.cli.main import run
from spacy_acos.pipeline.component import AcosGenerator
from spacy_acos.ray import AcosExtractor, count_actors

NODE_ID = "ray.io/node-id"
MALTESE = "Il-kamra kienet maħmuġa ħafna u l-ikel kien kiesaħ."


def test_a_batch_keeps_its_columns(model):
    batch = pyarrow.table(
        {"id": [2**60 + 1, None, 3], "review": ["The soup was cold.", "a" * 100_001, MALTESE]}
    )
    extractor = AcosExtractor("review", domain="restaurant", categories=["soup", "price"])
    good, bad, maltese = extractor(batch).to_pylist()
    assert good["id"] == 2**60 + 1 and good["quads"][0]["model_category"] == "FOOD#QUALITY"
    assert bad["quads"] is None and "limit" in bad["acos_error"]
    assert (good["language"], maltese["language"]) == (None, "mt")
    assert (good["acos_lang"], bad["acos_lang"], maltese["acos_lang"]) == ("en", None, "mt")
    assert extractor(batch[1:]).schema == extractor(batch).schema


def test_there_are_no_more_actors_than_memory_holds():
    nodes = [{"CPU": 16, "GPU": 1, "memory": 7e9}, {"CPU": 2, "memory": 64e9}, {"memory": 8e9}]
    assert (count_actors(nodes, on_gpu=False), count_actors(nodes, on_gpu=True)) == (5, 1)


def fake_ray(gpus):
    """`gpus` says whether torch can use each node's GPU. A node with None never answers."""

    def map_batches(blocks, actor, **options):
        ray.asked.update(options)
        results = map(actor(**options["fn_constructor_kwargs"]), blocks)
        return Mock(iter_batches=lambda **_: results)

    def wait(tasks, **_):
        return [x for x in tasks if gpus[x] is not None], [x for x in tasks if gpus[x] is None]

    resources = {"CPU": 2, "GPU": 1, "memory": 8e9}
    ray = Mock(__version__="2.61.0", asked={}, put=lambda block: block, get=gpus.get, wait=wait)
    ray.nodes = lambda: [{"NodeID": node, "Alive": True, "Resources": resources} for node in gpus]
    trial = Mock(options=lambda label_selector: Mock(remote=lambda: label_selector[NODE_ID]))
    ray.remote = lambda **_: lambda function: trial
    ray.data.from_arrow_refs = lambda blocks: Mock(map_batches=partial(map_batches, blocks))
    return ray


@pytest.fixture
def stand_in(monkeypatch):
    ray = fake_ray({"a": True})
    monkeypatch.setitem(sys.modules, "ray", ray)
    monkeypatch.setenv("RAY_ADDRESS", "head.invalid:6379")
    return ray


@pytest.mark.parametrize("command", ["extract in.csv -o out.csv", "report in.csv"])
@pytest.mark.parametrize("address", [None, " ", "auto", "local", "ray://head.invalid:10001"])
def test_without_a_clusters_address_ray_is_not_touched(
    cli, stand_in, monkeypatch, command, address
):
    monkeypatch.setenv("RAY_ADDRESS", address) if address else monkeypatch.delenv("RAY_ADDRESS")
    said = cli(f"{command} --ray R", 2).err
    assert "RAY_ADDRESS" in said and "One machine needs no Ray" in said
    assert not stand_in.mock_calls and [path.name for path in Path().iterdir()] == ["in.csv"]


def test_a_ray_with_no_authentication_by_default_is_refused(cli, stand_in):
    stand_in.__version__ = "2.60.0"
    assert "needs ray>=2.61" in cli("extract in.csv --ray R", 2).err and not stand_in.mock_calls


def test_a_cluster_that_does_not_answer_is_the_end(cli, stand_in):
    stand_in.init.side_effect = ConnectionError("no answer")
    assert "at head.invalid:6379: no answer" in cli("extract in.csv --ray R", 2).err
    assert [call[0] for call in stand_in.mock_calls] == ["init"]


def test_what_the_flag_asks_of_ray(cli, stand_in, monkeypatch):
    monkeypatch.setattr(AcosGenerator, "choose_domain", lambda *_: "hotel")
    Path("in.txt").write_text(f"The soup was cold.\nIt was garbled.\n{MALTESE}", "utf-8")
    output, asked = cli("extract in.txt --ray"), stand_in.asked
    assert output == cli("extract in.txt") and "(mt 1)" in output.err and "dropped: 1" in output.err
    assert stand_in.mock_calls[0][:2] == ("init", ("head.invalid:6379",))
    assert asked["fn_constructor_kwargs"] == {"domain": "hotel"}
    # Ray refuses GPUs without a batch size.
    assert (asked["num_gpus"], asked["batch_size"], asked["memory"]) == (1, 1, 2e9)
    assert asked["max_restarts"] == asked["max_task_retries"] == 3


@pytest.mark.parametrize(
    ("gpus", "expected"),
    [
        ({"a": False, "b": False}, (0, None)),
        ({"a": True, "b": False, "busy": None, "c": True}, (1, {NODE_ID: "in(a,c)"})),
    ],
)
def test_a_gpu_counts_only_where_torch_can_use_it(cli, stand_in, monkeypatch, gpus, expected):
    monkeypatch.setitem(sys.modules, "ray", ray := fake_ray(gpus))
    cli("extract in.csv --ray R")
    assert (ray.asked["num_gpus"], ray.asked["label_selector"]) == expected


@pytest.fixture
def cluster(tmp_path, monkeypatch):
    """A real one on loopback, named in RAY_ADDRESS. It claims a GPU that it does not have."""
    ray = pytest.importorskip("ray")
    assert not ray._private.ray_constants.ENABLE_RAY_CLUSTER
    # Without this file, Ray asks the clouds' metadata addresses where it runs.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    monkeypatch.setenv("HF_HOME", HF_HOME)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    # With a TPU, it would ask them what kind that is.
    options = {"num_cpus": 1, "num_gpus": 1, "resources": {"TPU": 0}, "include_dashboard": False}
    try:
        started = ray.init("local", **options)
        monkeypatch.setenv("RAY_ADDRESS", started.address_info["gcs_address"])
        yield
    finally:
        ray.shutdown()


def listening_addresses(process):
    with suppress(psutil.NoSuchProcess):
        return {x.laddr.ip for x in process.net_connections() if x.status == psutil.CONN_LISTEN}
    return set()


@pytest.mark.slow
def test_the_flag_gives_the_same_file_when_a_worker_is_killed(cluster, tmp_path):
    source, alone, spread = (tmp_path / name for name in ("in.txt", "alone.jsonl", "spread.jsonl"))
    lines = [f"The soup was cold.{' ' * 2000}"] * 8
    source.write_text("\n".join([*lines, "We came by bus."]), "utf-8")
    command = ["extract", str(source), "--categories", "food,price", "-o"]
    assert run([*command, str(alone)]) == 0
    killed, addresses = [], set()
    with subprocess.Popen([sys.executable, "-m", "spacy_acos", *command, spread, "--ray"]) as job:
        while job.poll() is None:
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    title = " ".join(child.cmdline()).strip()
                    if "AcosExtractor" in title and title.endswith(".submit") and not killed:
                        everyone = psutil.Process().children(recursive=True)
                        addresses.update(*map(listening_addresses, everyone))
                        child.kill()
                        killed.append(child.pid)
            time.sleep(0.2)
    assert job.returncode == 0 and killed
    assert addresses and addresses <= {"127.0.0.1", "::ffff:127.0.0.1", "::1"}
    assert spread.read_bytes() == alone.read_bytes()
    assert json.loads(spread.read_bytes().splitlines()[0])["quads"][0]["category"] == "food"
