import json
import os
import shutil
from pathlib import Path

import pytest
import spacy
import torch
from huggingface_hub import hf_hub_download
from hypothesis import settings
from spacy.util import fix_random_seed
from tokenizers import Tokenizer

from spacy_acos.corpus.docs import to_example

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60)
settings.load_profile("seeded")
# Ray reads the first as it is imported. It then takes loopback for the machine's address.
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
os.environ.pop("RAY_ADDRESS", None)

# These stay whole in the tiny T5's vocabulary. Any other word is spelled out.
COMMON_WORDS = (
    "THE IS IT NULL NONE [SSEP] | positive negative neutral great bad because null None view "
    "1 star 5 stars food service soup cold such kind staff came bus saddle comfy seat"
)


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_make_parametrize_id(val, argname):
    """Packed files hold the time, and parallel workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None


def pytest_collection_modifyitems(config, items):
    for item in items:
        if item.get_closest_marker("slow") and not config.getoption("--slow"):
            item.add_marker(pytest.mark.skip(reason="needs --slow"))


@pytest.fixture(scope="session", autouse=True)
def weights_cache(request):
    """Keeps the tests' int8 weights out of the user's cache, and for the next run."""
    os.environ.setdefault("SPACY_ACOS_CACHE", str(request.config.cache.mkdir("weights")))


@pytest.fixture(autouse=True)
def same_chances():
    """A test's random numbers do not depend on which tests its worker ran before it."""
    fix_random_seed(0)


@pytest.fixture(scope="session")
def nlp():
    """The real bundled model."""
    nlp = spacy.blank("en")
    nlp.add_pipe("acos_generator", config={"domain": "restaurant"})
    return nlp


@pytest.fixture(scope="session")
def blank():
    return spacy.blank("en")


@pytest.fixture
def pipeline(nlp):
    """Makes a pipeline with other settings, which shares the real model that `nlp` has loaded."""

    def make(**settings):
        other = spacy.blank("en", vocab=nlp.vocab)
        component = other.add_pipe("acos_generator", config=settings)
        component.loaded_model = nlp.get_pipe("acos_generator").loaded_model
        return other

    return make


@pytest.fixture
def set_threads():
    before = torch.get_num_threads()
    yield torch.set_num_threads
    torch.set_num_threads(before)


@pytest.fixture
def kill_at_step(monkeypatch):
    """Has a kind of trainer interrupted once, in place of its step with this number."""

    def arrange(trainer, number):
        step, steps = trainer.step, []

        def step_until_killed(self, **settings):
            steps.append(settings)
            if len(steps) == number:
                raise KeyboardInterrupt
            step(self, **settings)

        monkeypatch.setattr(trainer, "step", step_until_killed)

    return arrange


def save_small_tokenizer(path):
    """T5's own, cut down, since a step costs most in the output layer. Gives its size."""
    source = hf_hub_download("google-t5/t5-small", "tokenizer.json")
    whole = json.loads(Path(source).read_bytes())
    needed = set(Tokenizer.from_file(source).encode(COMMON_WORDS).tokens)
    whole["model"]["vocab"] = [
        [piece, score]
        for rank, (piece, score) in enumerate(whole["model"]["vocab"])
        if rank < 200 or piece in needed or len(piece) == 1
    ]
    whole["added_tokens"] = [token for token in whole["added_tokens"] if token["id"] < 3]
    path.write_text(json.dumps(whole))
    return len(whole["model"]["vocab"])


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    """A folder with a random T5 of a few layers."""
    from transformers import T5Config, T5ForConditionalGeneration

    folder = tmp_path_factory.mktemp("tiny")
    size = save_small_tokenizer(folder / "tokenizer.json")
    torch.manual_seed(0)
    shape = {"d_model": 64, "d_kv": 16, "d_ff": 128, "num_layers": 2, "num_heads": 4}
    config = T5Config(vocab_size=size, decoder_start_token_id=0, **shape)
    T5ForConditionalGeneration(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_model(tiny_t5, gold, tmp_path_factory):
    """A saved pipeline whose tiny T5 knows three sentences by heart."""
    docs = [
        gold("The soup was cold.", ("soup", "FOOD", "cold", "negative")),
        gold("Such kind staff!", ("staff", "SERVICE", "kind", "positive")),
        gold("We came by bus."),
    ]
    examples = list(map(to_example, docs))
    spacy.util.fix_random_seed(0)
    nlp = spacy.blank("en")
    nlp.add_pipe("acos_generator", config={"model": str(tiny_t5), "device": "cpu"})
    nlp.config["initialize"]["components"]["acos_generator"] = {"lora_rank": 0}
    optimizer = nlp.initialize(lambda: examples)
    optimizer.learn_rate = 0.005
    for _ in range(60):
        nlp.update(examples, sgd=optimizer)
    folder = tmp_path_factory.mktemp("tiny-pipeline")
    nlp.to_disk(folder)
    return folder


@pytest.fixture(params=["cpu", "cuda"])
def device(request):
    if request.param == "cuda" and not torch.cuda.is_available():
        pytest.skip("needs a GPU")
    return torch.device(request.param)


@pytest.fixture(scope="session")
def gold(blank):
    """Makes a Doc with quads given as (aspect, category, opinion, sentiment)."""

    def make(text, *quads, domain=None, nlp=None):
        doc = (nlp or blank).make_doc(text)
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
