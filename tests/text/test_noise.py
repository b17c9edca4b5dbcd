import base64
import random
import string

import pytest

from spacy_acos.text.normalize import normalize
from spacy_acos.text.windows import split

RANDOM = random.Random(0)
NOISE = {
    "marks": "?! ... --",
    "markup": "<p>&nbsp;</p>",
    "letters": "".join(RANDOM.choices(string.ascii_lowercase, k=2060)),
    "spaced letters": "".join(RANDOM.choices(string.ascii_lowercase + "    ", k=2000)),
    "one key": "a" * 2000,
    "base64": base64.b64encode(RANDOM.randbytes(3000)).decode(),
    "url": "https://example.com/good/food?" + "source=news&page=2&" * 60,
}


@pytest.mark.parametrize("kind", NOISE)
def test_no_window_of_noise_has_content(kind):
    assert not any(part.has_content for part in split(normalize(NOISE[kind]), 128))


@pytest.mark.parametrize(
    "text",
    [
        "👍",
        ":(",
        "5/5",
        "G" + "o" * 60 + "d",
        "Great" + "!" * 100,
        "good,fast,cheap,reliable,friendly,clean,quiet",
        "Broken, see https://example.com/photo",
        "Awful " + NOISE["letters"][:500],
        "อาหารอร่อยมากบริการดี" * 4,
        "My SSD, HDMI and RGB bits work, but the fn keys don't click. " * 6,
    ],
)
def test_anything_readable_is_content(text):
    assert normalize(text).has_content
