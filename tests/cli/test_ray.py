"""On a real local Ray instance."""

import threading
import time

import psutil
import pytest

from spacy_acos.cli.main import run
from spacy_acos.ray import AcosExtractor

ray = pytest.importorskip("ray")


@pytest.fixture(scope="module", autouse=True)
def cluster():
    ray.init(
        address="local",
        num_cpus=2,
        num_gpus=0,
        include_dashboard=False,
        _node_ip_address="127.0.0.1",
    )
    yield
    ray.shutdown()


def test_map_batches(nlp):
    rows = [{"id": 1, "review": "The soup was cold."}, {"id": 2, "review": "a" * 100_001}]
    found = ray.data.from_items(rows).map_batches(
        AcosExtractor,
        fn_constructor_kwargs={"text_column": "review", "domain": "restaurant"},
        batch_size=2,
        compute=ray.data.ActorPoolStrategy(size=1),
    )
    good, bad = sorted(found.take_all(), key=lambda row: row["id"])
    assert good["quads"] == [quad.to_dict() for quad in nlp(rows[0]["review"])._.quads] != []
    assert bad["quads"] is None and "limit" in bad["acos_error"]


def test_the_flag_gives_the_same_file_when_a_worker_is_killed(tmp_path):
    source, alone, spread = (tmp_path / name for name in ("in.txt", "alone.jsonl", "spread.jsonl"))
    source.write_text("\n".join(f"Soup {i // 20} was cold.{' ' * 1000}" for i in range(400)))
    assert run(["extract", str(source), "-o", str(alone), "--device", "cpu"]) == 0
    killed, finished = [], threading.Event()

    def kill_a_busy_worker():
        while not killed and not finished.is_set():
            for child in psutil.Process().children(recursive=True):
                title = " ".join(child.as_dict(["cmdline"])["cmdline"] or [])
                if "AcosExtractor" in title and title.strip().endswith(".submit") and not killed:
                    child.kill()
                    killed.append(child.pid)
            time.sleep(0.05)

    threading.Thread(target=kill_a_busy_worker, daemon=True).start()
    status = run(["extract", str(source), "-o", str(spread), "--device", "cpu", "--ray"])
    finished.set()
    assert status == 0 and killed
    assert spread.read_bytes() == alone.read_bytes()
