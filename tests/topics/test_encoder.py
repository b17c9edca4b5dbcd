import multiprocessing

import numpy as np
import pytest

from spacy_acos.errors import AcosError
from spacy_acos.topics import encoder
from spacy_acos.topics.categorizer import Categorizer


def test_case_and_spacing_do_not_count_and_nothing_is_zeros():
    first, empty, second, long = encoder.encode(["Cold  soup\ud83d", " ", "cold soup", "a " * 600])
    assert (first == second).all() and not empty.any()
    assert np.linalg.norm([first, long], axis=1) == pytest.approx(1, abs=1e-5)


def test_a_failed_download_gives_its_cause_at_first_use(monkeypatch):
    def download(name, revision):
        raise AcosError("No space left on device")

    monkeypatch.setattr(encoder, "download", download)
    monkeypatch.setattr(encoder, "load", encoder.load.__wrapped__)
    categorizer = Categorizer(["price", "staff"])
    assert categorizer.recategorize([]) == []
    with pytest.raises(encoder.EncoderUnavailable, match="No space left"):
        categorizer.recategorize([{"aspect": "waiter"}])


def test_fetch_gets_both_encoders_at_their_revisions(monkeypatch):
    asked = []
    monkeypatch.setattr(encoder, "download", lambda *pinned: asked.append(pinned))
    encoder.fetch()
    assert asked == [encoder.ENGLISH[:2], encoder.MULTILINGUAL[:2]]


@pytest.mark.slow
def test_a_forked_worker_encodes_after_its_parent_used_threads(set_threads):
    phrases = [f"order {i} was late" for i in range(50)]
    set_threads(2)
    wanted = encoder.encode(phrases)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        found = pool.apply_async(encoder.encode, [phrases]).get(120)
    assert found == pytest.approx(wanted, abs=1e-5)
