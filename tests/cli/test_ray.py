import json
import threading
import time

import psutil
import pyarrow
import pytest
from huggingface_hub.constants import HF_HOME

from spacy_acos.cli.main import run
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
    assert extractor(batch[1:]).schema == extractor(batch).schema


def test_there_are_no_more_actors_than_memory_holds():
    nodes = [{"CPU": 16, "GPU": 1, "memory": 7e9}, {"CPU": 2, "memory": 64e9}, {"memory": 8e9}]
    assert (count_actors(nodes, on_gpu=False), count_actors(nodes, on_gpu=True)) == (5, 1)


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
def test_the_flag_gives_the_same_file_when_a_worker_is_killed(ray, tmp_path, capsys, monkeypatch):
    source, alone, spread = (tmp_path / name for name in ("in.txt", "alone.jsonl", "spread.jsonl"))
    lines = [f"The soup was cold.{' ' * 2000}"] * 8
    source.write_text("\n".join([*lines, SPANISH]), "utf-8")
    command = ["extract", str(source), "--device", "cpu", "--categories", "food,price", "-o"]
    assert run([*command, str(alone)]) == 0
    capsys.readouterr()
    killed, finished, asked = [], threading.Event(), {}
    map_batches = ray.data.Dataset.map_batches

    def spy(*arguments, **options):
        asked.update(options)
        return map_batches(*arguments, **options)

    def kill_a_busy_worker():
        while not killed and not finished.is_set():
            for child in psutil.Process().children(recursive=True):
                title = " ".join(child.as_dict(["cmdline"])["cmdline"] or [])
                if "AcosExtractor" in title and title.strip().endswith(".submit") and not killed:
                    child.kill()
                    killed.append(child.pid)
            time.sleep(0.2)

    monkeypatch.setattr(ray.data.Dataset, "map_batches", spy)
    threading.Thread(target=kill_a_busy_worker, daemon=True).start()
    status = run([*command, str(spread), "--ray"])
    finished.set()
    assert status == 0 and killed
    assert spread.read_bytes() == alone.read_bytes()
    assert json.loads(spread.read_bytes().splitlines()[0])["quads"][0]["category"] == "food"
    assert "(es 1)" in capsys.readouterr().err
    assert asked["memory"] > 0 and asked["max_restarts"] > 0 and asked["max_task_retries"] > 0
