import pytest

from spacy_acos.text.sentences import sentence_ranges
from spacy_acos.topics.asking import AnalyzedReview


@pytest.fixture
def review():
    """Makes a review with quads given as (aspect, category, opinion, sentiment)."""

    def make(text, *quads, lang="en"):
        rows = []
        for aspect, category, opinion, sentiment in quads:
            start, end = next(x for x in sentence_ranges(text) if opinion in text[slice(*x)])
            row = {"category": category, "sentiment": sentiment, "score": 0.9}
            row |= {"sent": text[start:end], "sent_start": start, "sent_end": end}
            for name, term in (("aspect", aspect), ("opinion", opinion)):
                at = text.index(term, start) if term else None
                row |= {name: term, f"{name}_start": at, f"{name}_end": term and at + len(term)}
            rows.append(row)
        return AnalyzedReview(text, lang, rows)

    return make
