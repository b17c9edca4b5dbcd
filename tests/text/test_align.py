import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_acos.text.align import nearest, nearest_span, nearest_words, occurrences, place
from spacy_acos.text.domains import DomainClassifier, count_words
from spacy_acos.text.normalize import normalize


@given(
    st.lists(st.sampled_from(["tea", "teahouse", "steak", "house", ",", "é"]), min_size=1),
    st.data(),
)
def test_any_span_is_found_and_only_as_whole_words(words, data):
    passage = normalize(" ".join(words))
    start = data.draw(st.integers(0, len(words) - 1))
    end = data.draw(st.integers(start + 1, len(words)))
    found = occurrences(passage.part(start, end).text, passage)
    assert (start, end) in found
    assert {passage.part(*range).key for range in found} == {passage.part(start, end).key}


@pytest.mark.parametrize(
    ("text", "term"), [("It wasn't good", "wasn't good"), ("It was n't good", "n't good")]
)
def test_a_term_that_starts_with_a_split_not(text, term):
    passage = normalize(text)
    (words,) = occurrences("n ' t good", passage)
    assert text[slice(*passage.chars(words))] == term


def test_a_repeated_term_goes_with_its_opinion():
    passage = normalize("The wine was good, the beer was good, but the wine list was short.")
    terms = [("wine", "good"), ("beer", "good"), ("wine list", "short")]
    options = [tuple(occurrences(term, passage) for term in pair) for pair in terms]
    assert place(options, passage.words) == [
        ((1, 2), (3, 4)),
        ((6, 7), (8, 9)),
        ((12, 14), (15, 16)),
    ]


def test_nearest_is_limited():
    passage = normalize("We loved the chick peas and fortune cookie.")
    assert nearest_span("chicken peas", passage) == "chick peas"
    assert nearest_span("salmon", passage) is None
    assert nearest_words("cookies loves", passage) == "cookie loved"
    assert nearest("postive", ["negative", "positive"]) == "positive"
    assert nearest("banana", ["negative", "positive"]) is None


def test_domains_are_told_by_their_words():
    texts = {"food": "the soup was cold", "bikes": "the saddle was hard"}
    classifier = DomainClassifier(
        list(texts), {name: count_words([text.split()]) for name, text in texts.items()}
    )
    assert classifier.choose(["the", "saddle", "squeaks"]) == "bikes"
    assert classifier.choose([]) == "food"
