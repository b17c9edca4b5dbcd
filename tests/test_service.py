"""What docs/service.md shows and promises."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import get_type_hints

import pytest
from fastapi.testclient import TestClient
from pydantic import TypeAdapter

import spacy_acos
from spacy_acos.runs.results import CATEGORY_FIELDS, QUAD_FIELDS

PAGE = Path(__file__).parents[1] / "docs/service.md"


@pytest.mark.slow
def test_the_endpoint():
    module = {}
    exec(re.search(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1], module)
    client = TestClient(module["app"])
    (quad,) = client.post("/quads", json={"text": "The soup was cold."}).json()
    assert (quad["aspect"], quad["aspect_start"], quad["sentiment"]) == ("soup", 4, "negative")
    assert client.post("/quads", json={"text": ""}).json() == []
    assert client.post("/quads", json={"text": "a" * 10_001}).status_code == 422
    schema = client.get("/openapi.json").json()
    assert "opinion_end" in schema["components"]["schemas"]["QuadDict"]["required"]
    assert schema["info"]["version"] == spacy_acos.__version__


def test_the_type_describes_the_dict(gold):
    doc = gold("Cold soup.", ("soup", "food", None, "negative"))
    doc._.quads = [doc._.quads[0].to_dict() | {"model_category": "FOOD", "category_fit": 0.5}]
    found = doc._.quads[0].to_dict()
    assert TypeAdapter(spacy_acos.QuadDict).validate_python(found, strict=True) == found
    assert list(get_type_hints(spacy_acos.QuadDict)) == [*QUAD_FIELDS, *CATEGORY_FIELDS] == [*found]


@pytest.mark.slow
def test_threads_share_a_pipeline(nlp):
    def read(text):
        return [quad.to_dict() for quad in nlp(text)._.quads]

    things = ["soup", "wine list", "waiter at the door", "view"]
    texts = [f"The {thing} was {word}." for thing in things for word in ("awful", "very good")]
    with ThreadPoolExecutor(4) as threads:
        together = list(threads.map(read, texts))
    assert all(together) and together == list(map(read, texts))
