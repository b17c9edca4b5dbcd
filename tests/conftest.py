import os
import shutil

import pytest
import spacy
import torch
from huggingface_hub import hf_hub_download
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150)
settings.load_profile("seeded")
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("slow") and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="needs --slow"))


@pytest.fixture(scope="session", autouse=True)
def weights_cache(request):
    """Keeps the tests' int8 weights out of the user's cache, and for the next run."""
    os.environ.setdefault("SPACY_ACOS_CACHE", str(request.config.cache.mkdir("weights")))


@pytest.fixture(scope="session")
def nlp():
    """The real bundled model."""
    nlp = spacy.blank("en")
    nlp.add_pipe("acos_generator", config={"domain": "restaurant"})
    return nlp


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """A folder with a random T5 of a few layers, and the real tokenizer."""
    from transformers import T5Config, T5ForConditionalGeneration

    folder = tmp_path_factory.mktemp("tiny")
    torch.manual_seed(0)
    config = T5Config(
        d_model=64, d_kv=16, d_ff=128, num_layers=2, num_heads=4, decoder_start_token_id=0
    )
    T5ForConditionalGeneration(config).save_pretrained(folder)
    shutil.copyfile(
        hf_hub_download("google-t5/t5-small", "tokenizer.json"), folder / "tokenizer.json"
    )
    return folder


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    return torch.device(request.param)


@pytest.fixture
def gold():
    """Makes a Doc with quads given as (aspect, category, opinion, sentiment)."""

    def make(text, *quads, domain=None, nlp=None):
        doc = (nlp or spacy.blank("en")).make_doc(text)
        rows = []
        for aspect, category, opinion, sentiment in quads:
            rows.append({"category": category, "sentiment": sentiment})
            for name, term in (("aspect", aspect), ("opinion", opinion)):
                if term:
                    start = text.index(term)
                    rows[-1] |= {f"{name}_start": start, f"{name}_end": start + len(term)}
        doc._.quads = rows
        doc._.acos_domain = domain
        return doc

    return make


@pytest.fixture
def page():
    """A Chromium tab. A script error or a request to the network fails the test."""
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    path = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if not path:
        pytest.skip("needs Chromium on PATH, or named in CHROMIUM")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        page, faults = browser.new_page(offline=True), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url.startswith("file:") or faults.append(sent.url))
        yield page
        browser.close()
    assert faults == []
