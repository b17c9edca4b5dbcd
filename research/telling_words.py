"""Find the words that tell a review's language where it is too short or too mixed for py3langid."""

import csv
import json
from collections import Counter, defaultdict
from collections.abc import Iterator

import regex
from py3langid import classify

from spacy_acos.text.language import ENGLISH, TELLING_WORDS, words_of

from .bundle.domain_words import read_reviews
from .bundle.general import ASSETS
from .command import create_parser, run_command
from .datasets import load, unpublished

_ENGLISH_FILES = {
    "reviews/apps.csv": "review_text",
    "reviews/telecom.csv": "Review",
    "reviews/games.csv": "review",
    "reviews/cosmetics.csv": "Review_Text",
    "reviews/restaurants.csv": "Review",
    "reviews/banks.csv": "review",
    "dmaste/electronics/train.txt": None,
    "dmaste/home/train.txt": None,
}
# These have the foreign dishes and places that English reviews name.
_ENGLISH_SETS = ("restaurant", "memd-restaurant", "uabsa-rest14", "oats-hotels", "oats-food")
_SCRAPED = ("de", "es", "fr", "nl", "pt")
# These join the words of a dish's name, which English reviews take over whole.
_MENU_WORDS = {"alla", "alle", "allo", "aux", "con", "del", "della"}
_LATIN = regex.compile(r"\p{Latin}{2,}")
_MOST_WORDS, _MOST_ENGLISH_WORDS = 2500, 8000
# How much commoner a word must be in its language. A false alarm costs an English user a download.
_FOREIGN_RATIO, _ENGLISH_RATIO = 150, 5


def _texts(copies: str) -> Iterator[tuple[str, str]]:
    for file, column in _ENGLISH_FILES.items():
        # Some of their reviews are in other languages.
        yield from ((ENGLISH, x) for x in read_reviews(file, column, copies) if _is_english(x))
    for name in _ENGLISH_SETS:
        yield from ((ENGLISH, record.text) for record in load(name, "train", copies)[0])
    paths = unpublished("languages/translated/*-train.jsonl", copies)
    for path in (*paths, ASSETS / "languages/written.jsonl"):
        rows = map(json.loads, path.read_bytes().splitlines())
        yield from ((row["lang"], row["text"]) for row in rows if row["lang"] != "mixed")
    yield from (("id", x) for x in read_reviews("languages/indonesian/train.txt", None, copies))
    for path in unpublished("languages/unlabelled/*.csv", copies):
        with path.open(newline="", encoding="utf-8") as lines:
            for row in csv.DictReader(lines):
                if (code := classify(row["text"][:300])[0]) in _SCRAPED:
                    yield code, row["text"]


def _is_english(text: str) -> bool:
    return " the " in text or classify(text[:200])[0] in (ENGLISH, "pcm")


def main() -> None:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for code, text in _texts(create_parser(__doc__).parse_args().copies):
        counts[code].update(words_of(text))
    totals = {code: found.total() for code, found in counts.items()}
    latin = [
        code
        for code, found in counts.items()
        if _LATIN.match(max(found, key=lambda x: found[x] * len(x)))
    ]

    def is_telling(word: str, code: str) -> bool:
        share = counts[code][word] / totals[code]
        if word in _MENU_WORDS:
            return False
        if code == ENGLISH:
            others = (
                counts[x][word] / totals[x] for x in latin if x != ENGLISH and counts[x][word] > 1
            )
            return share > _ENGLISH_RATIO * max(others, default=0)
        english = (counts[ENGLISH][word] + word.isascii() / 2) / totals[ENGLISH]
        return len(word) > 2 and counts[code][word] > 1 and share > _FOREIGN_RATIO * english

    telling = {}
    for code in sorted(latin):
        common = (
            word
            for word, _ in counts[code].most_common(
                _MOST_ENGLISH_WORDS if code == ENGLISH else _MOST_WORDS
            )
        )
        telling[code] = " ".join(x for x in common if _LATIN.fullmatch(x) and is_telling(x, code))
        print(code, len(telling[code].split()))
    TELLING_WORDS.write_text(json.dumps(telling, ensure_ascii=False, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    run_command(main)
