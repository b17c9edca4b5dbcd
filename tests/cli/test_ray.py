import json
import sys
import threading
import time
from pathlib import Path
from unittest.mock import Mock

import psutil
import pyarrow
import pytest
from huggingface_hub.constants import HF_HOME

from spacy_acos.cli.main import run
from spacy_acos.pipeline.component import AcosGenerator
from spacy_acos.ray import AcosExtractor, count_actors

SPANISH = "La sopa estaba muy fría y el camarero era lento."


def test_a_batch_keeps_its_columns(model):
    batch = pyarrow.table(
        {"id": [2**60 + 1, None, 3], "review": ["The soup was cold.", "a" * 100_001, SPANISH]}
    )
    extractor = AcosExtractor("review", domain="restaurant", categories=["soup", "price"])
    good, bad, spanish = extractor(batch).to_pylist()
    assert good["id"] == 2**60 + 1 and good["quads"][0]["model_category"] == "FOOD#QUALITY"
    assert bad["quads"] is None and "limit" in bad["acos_error"]
    assert (good["language"], spanish["language"]) == (None, "es")
    assert (good["acos_lang"], bad["acos_lang"], spanish["acos_lang"]) == ("en", None, "es")
    assert extractor(batch[1:]).schema == extractor(batch).schema


def test_there_are_no_more_actors_than_memory_holds():
    nodes = [{"CPU": 16, "GPU": 1, "memory": 7e9}, {"CPU": 2, "memory": 64e9}, {"memory": 8e9}]
    assert (count_actors(nodes, on_gpu=False), count_actors(nodes, on_gpu=True)) == (5, 1)


def test_what_the_flag_asks_of_ray(cli, monkeypatch):
    asked = {}

    def from_arrow_refs(blocks):
        def map_batches(actor, **options):
            asked.update(options)
            results = map(actor(**options["fn_constructor_kwargs"]), blocks)
            return Mock(iter_batches=lambda **_: results)

        return Mock(map_batches=map_batches)

    nodes = [{"Alive": True, "Resources": {"CPU": 2, "GPU": 1, "memory": 8e9}}]
    stand_in = Mock(put=lambda block: block, nodes=lambda: nodes)
    stand_in.data.from_arrow_refs = from_arrow_refs
    monkeypatch.setitem(sys.modules, "ray", stand_in)
    monkeypatch.setattr(AcosGenerator, "choose_domain", lambda *_: "hotel")
    Path("in.txt").write_text(f"The soup was cold.\nIt was garbled.\n{SPANISH}", "utf-8")
    output = cli("extract in.txt --ray")
    assert output == cli("extract in.txt") and "(es 1)" in output.err and "dropped: 1" in output.err
    assert asked["fn_constructor_kwargs"] == {"domain": "hotel"}
    # Ray refuses GPUs without a batch size.
    assert (asked["num_gpus"], asked["batch_size"], asked["memory"]) == (1, 1, 2e9)
    assert asked["max_restarts"] == asked["max_task_retries"] == 3


@pytest.fixture
def ray(tmp_path, monkeypatch):
    """A real local instance."""
    ray = pytest.importorskip("ray")
    # Without this file, Ray asks the clouds' metadata addresses where it runs.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")
    monkeypatch.setenv("HF_HOME", HF_HOME)
    monkeypatch.setenv("HOME", str(tmp_path))
    ray.init(
        address="local",
        num_cpus=1,
        num_gpus=0,
        include_dashboard=False,
        _node_ip_address="127.0.0.1",
    )
    yield ray
    ray.shutdown()


@pytest.mark.slow
def test_the_flag_gives_the_same_file_when_a_worker_is_killed(ray, tmp_path, capsys):
    source, alone, spread = (tmp_path / name for name in ("in.txt", "alone.jsonl", "spread.jsonl"))
    lines = [f"The soup was cold.{' ' * 2000}"] * 8
    source.write_text("\n".join([*lines, SPANISH]), "utf-8")
    command = ["extract", str(source), "--device", "cpu", "--categories", "food,price", "-o"]
    assert run([*command, str(alone)]) == 0
    capsys.readouterr()
    killed, finished = [], threading.Event()

    def kill_a_busy_worker():
        while not killed and not finished.is_set():
            for child in psutil.Process().children(recursive=True):
                title = " ".join(child.as_dict(["cmdline"])["cmdline"] or [])
                if "AcosExtractor" in title and title.strip().endswith(".submit") and not killed:
                    child.kill()
                    killed.append(child.pid)
            time.sleep(0.2)

    threading.Thread(target=kill_a_busy_worker, daemon=True).start()
    status = run([*command, str(spread), "--ray"])
    finished.set()
    assert status == 0 and killed
    assert spread.read_bytes() == alone.read_bytes()
    assert json.loads(spread.read_bytes().splitlines()[0])["quads"][0]["category"] == "food"
    assert "(es 1)" in capsys.readouterr().err
