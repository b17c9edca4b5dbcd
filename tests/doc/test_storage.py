import json
import pickle
import zlib
from itertools import combinations, count

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc, DocBin

from spacy_acos import AcosError, AcosWarning, Quad
from spacy_acos.doc.char_quad import ELEMENTS, CharQuad
from spacy_acos.doc.storage import Window, read_windows, write_windows

ENGLISH = spacy.blank("en")
SOUP, STAFF = "The soup was cold.", "The staff was rude."


def rows(doc):
    return [quad.to_dict() for quad in doc._.quads]


def categories(doc):
    return [quad.category for quad in doc._.quads]


def cut(span):
    return span.as_doc(copy_user_data=True)


def through_bytes(doc):
    return Doc(doc.vocab).from_bytes(doc.to_bytes())


def through_doc_bin(doc):
    stored = DocBin(store_user_data=True, docs=[doc]).to_bytes()
    return next(DocBin().from_bytes(stored).get_docs(doc.vocab))


def through_json(doc):
    stored = json.dumps(doc.to_json(underscore=["acos_window"]))
    return Doc(doc.vocab).from_json(json.loads(stored))


COPIES = [through_bytes, through_doc_bin, through_json, Doc.copy]


def labelled(*sentences, name="", opinions=True):
    """Sentences shaped as SOUP. Each has a quad, whose category is the name and its aspect."""
    doc, windows, start = ENGLISH(" ".join(sentences)), [], 0
    for sentence in sentences:
        aspect, end = sentence.split()[1], start + len(sentence)
        opinion = (start + sentence.rindex(" ") + 1, end - 1) if opinions else None
        quad = CharQuad((start + 4, start + 4 + len(aspect)), name + aspect, opinion, "negative")
        windows.append(Window(start, end, [quad], "inn"))
        start = end + 1
    write_windows(doc, windows)
    return doc


@pytest.mark.parametrize("copy", [*COPIES, lambda doc: pickle.loads(pickle.dumps(doc))])
@pytest.mark.parametrize(
    ("text", "start", "end"),
    [("Cold soup. ", 0, 11), ("Cold soup.Never", 0, 10), ("Cold soup.\n\n ", 1, 12), ("", 0, 0)],
)
def test_a_window_survives_wherever_it_ends(copy, text, start, end):
    doc = ENGLISH(text)
    quads = [CharQuad((5, 8), "dish", None, "negative", 0.25, "FOOD", 0.5)] if text else []
    notes = [{"kind": "truncated"}]
    windows = [Window(start, end, quads, "inn", ELEMENTS[:2], notes, domain_is_set=True)]
    write_windows(doc, windows)
    assert read_windows(copy(doc)) == windows


def test_json_of_a_doc_with_no_quads():
    assert through_json(ENGLISH(SOUP)).user_data == {}


def test_joining_cutting_and_merging():
    doc = labelled(SOUP, STAFF)
    joined = Doc.from_docs([doc, ENGLISH(""), doc])
    assert [row["aspect_start"] for row in rows(joined)] == [4, 23, 43, 62]
    assert [(row["aspect"], row["aspect_start"]) for row in rows(cut(doc[5:]))] == [("staff", 4)]
    before = rows(doc)
    with doc.retokenize() as retokenizer:
        retokenizer.merge(doc[3:7])
    assert rows(doc) == rows(through_json(doc)) == before


@pytest.mark.parametrize("opinions", [True, False])
@pytest.mark.parametrize(
    "text", ["The staff was kind.", "The staff was ruder", "The staff left.", "I like trains."]
)
def test_the_rest_of_a_doc_does_not_land_on_a_neighbour(text, opinions):
    piece = cut(labelled(SOUP, STAFF, opinions=opinions)[:5])
    assert categories(Doc.from_docs([piece, ENGLISH(text)])) == ["soup"]
    other = labelled(text, name="other ")
    assert categories(Doc.from_docs([piece, other])) == ["soup", *categories(other)]


def test_a_neighbour_keeps_its_quads_where_offsets_coincide():
    first = labelled(SOUP, STAFF)
    second = labelled("The wine was sour.", "The table was tiny.")
    assert categories(Doc.from_docs([cut(first[:5]), cut(second[5:])])) == ["soup", "table"]
    other = labelled("The wine was sour.")
    assert categories(Doc.from_docs([other, cut(first[5:])])) == ["wine", "staff"]


def test_a_corrected_piece_stays_corrected_when_it_is_joined_again():
    doc = labelled(SOUP, STAFF)
    first, second = cut(doc[:5]), cut(doc[5:])
    first._.quads = []
    assert categories(Doc.from_docs([first, second])) == ["staff"]


@pytest.mark.parametrize(("end", "expected"), [(3, []), (4, ["soup"]), (7, ["soup"])])
@pytest.mark.parametrize("other", [ENGLISH("We left early."), labelled("The tea was ok.")])
def test_a_window_that_was_cut_keeps_the_quads_inside_the_cut(end, expected, other):
    doc = labelled(SOUP, STAFF)
    doc._.quads = [Quad(x.aspect, x.category, x.opinion) for x in doc._.quads]
    joined = Doc.from_docs([cut(doc[:end]), other])
    assert categories(joined) == expected + categories(other)
    assert all(row["sent"] in doc.text for row in rows(joined)[: len(expected)])


def test_a_slice_keeps_the_quads_of_overlapping_windows():
    doc = labelled(SOUP, STAFF)
    write_windows(doc, [*read_windows(doc), Window(0, 38, [CharQuad(None, "all", (13, 17), None)])])
    assert sorted(categories(cut(doc[:5]))) == ["all", "soup"]


def test_slices_share_what_is_stored_and_shed_the_rest_when_read():
    doc = labelled(*[f"The dish{i} was cold." for i in range(50)])
    piece = cut(doc[100:105])
    assert len(piece.user_data) == 2
    assert (
        next(iter(piece.user_data.values()))["windows"]
        is next(iter(doc.user_data.values()))["windows"]
    )
    assert categories(piece) == ["dish20"]
    assert b"dish21" not in piece.to_bytes()
    assert len(doc._.quads) == 50


def stored_bytes(doc):
    """Every way to store it. JSON comes last, since it reads the quads."""
    doc_bin = zlib.decompress(DocBin(store_user_data=True, docs=[doc]).to_bytes())
    pickled = pickle.dumps(doc)
    return doc.to_bytes() + doc_bin + json.dumps(doc.to_json(["acos_window"])).encode(), pickled


@pytest.mark.parametrize("copy", [lambda doc: doc, *COPIES])
@pytest.mark.parametrize("tokens", [slice(0, 5), slice(0, 7), slice(8, 14)])
def test_a_stored_slice_has_none_of_the_text_that_was_cut_off(copy, tokens):
    doc = labelled(SOUP, "The waiter Zoltan was rude.", "The tea was ok.")
    windows = read_windows(doc)
    windows[1].notes = [{"kind": "dropped", "generated": "Zoltan was"}, {"kind": "truncated"}]
    write_windows(doc, windows)
    assert read_windows(copy(doc)) == windows
    piece = cut(copy(doc)[tokens])
    for data, pickled in (stored_bytes(piece), stored_bytes(piece)):
        # A pickle has spaCy's vocabulary too, with each word that the pipeline has ever met.
        assert b"Zoltan" not in data and b"Zoltan was" not in pickled


@pytest.mark.parametrize("opinions", [True, False])
def test_every_stored_slice_has_the_quads_of_its_span(opinions):
    doc = labelled(SOUP, "The staff at the door (Dr. No!) was rude.", opinions=opinions)
    for start, end in combinations(range(len(doc) + 1), 2):
        piece = through_bytes(cut(doc[start:end]))
        assert categories(piece) == categories(doc[start:end]) and piece._.acos_domain == "inn"


def test_reading_leaves_a_doc_that_shares_its_user_data_alone():
    doc, other = labelled(SOUP), ENGLISH("Other words altogether.")
    other.user_data = doc.user_data
    assert (categories(other), categories(doc)) == ([], ["soup"])


class History:
    """Random handling of a Doc. Beside each Doc goes where each of its characters came from."""

    def __init__(self, draw):
        self.draw, self.serial = draw, count()
        # By category: the origins of a quad's terms, and of its sentence.
        self.sources = {}

    def review(self):
        """All have one shape, so that a stray window finds words that fit it."""
        text, windows, review = "", [], next(self.serial)
        for _ in range(self.draw(st.integers(1, 3))):
            number, start = next(self.serial), len(text)
            text += f"The soup was no{number:02}." + self.draw(st.sampled_from(" \n"))
            quads = [
                CharQuad(aspect, f"{number} {aspect} {opinion}", opinion, "negative").shift(start)
                for aspect, opinion in [((4, 8), (13, 17)), (None, (13, 17)), (None, None)]
            ]
            windows.append(Window(start, len(text) - self.draw(st.integers(0, 1)), quads, "inn"))
        doc, origins = ENGLISH(text), [(review, i) for i in range(len(text))]
        if self.draw(st.integers(0, 3)):
            write_windows(doc, windows)
            self.sources |= {
                quad.category: (
                    [origins[slice(*term)] for term in quad.ranges],
                    origins[window.start : window.start + 18],
                )
                for window in windows
                for quad in window.quads
            }
        return doc, origins

    def span(self, doc):
        start = self.draw(st.integers(0, len(doc) - 1))
        return doc[start : self.draw(st.integers(start + 1, len(doc)))]

    def cut(self, doc, origins):
        span = self.span(doc)
        return cut(span), origins[span.start_char :][: len(span.text_with_ws)]

    def join(self, doc, origins):
        other = self.cut(*self.review()) if self.draw(st.booleans()) else self.review()
        (first, before), (second, after) = self.draw(st.permutations([(doc, origins), other]))
        joined = Doc.from_docs([first, second], ensure_whitespace=self.draw(st.booleans()))
        return joined, before + [None] * (len(joined.text) - len(before + after)) + after

    def merge(self, doc, origins):
        with doc.retokenize() as retokenizer:
            retokenizer.merge(self.span(doc))
        return doc, origins

    def split(self, doc, origins):
        token = self.span(doc)[0]
        if len(token) > 1 and token.text.isalnum():
            with doc.retokenize() as retokenizer:
                retokenizer.split(token, [token.text[:1], token.text[1:]], [(token, 0)] * 2)
        return doc, origins

    def copy(self, doc, origins):
        # from_json refuses two space tokens in a row, and some tokens with spaces in them.
        is_plain = all(token.text == "\n" or not set(token.text) & set(" \n") for token in doc)
        is_plain = is_plain and "\n\n" not in doc.text
        copies = [copy for copy in COPIES if is_plain or copy is not through_json]
        return self.draw(st.sampled_from(copies))(doc), origins

    def read(self, doc, origins):
        read_windows(doc)
        return doc, origins


@given(st.data())
def test_a_quad_only_ever_sits_on_the_text_that_it_was_read_from(data):
    history = History(data.draw)
    doc, origins = history.review()
    steps = st.sampled_from(["cut", "join", "cut", "join", "merge", "split", "copy", "read"])
    for step in data.draw(st.lists(steps, min_size=2, max_size=6)):
        doc, origins = getattr(history, step)(doc, origins)
    found = categories(doc)
    assert len(set(found)) == len(found) and categories(doc) == categories(doc[:]) == found
    for row in rows(doc):
        terms, sentence = history.sources[row["category"]]
        aspect, opinion, sent = (
            row[name] and origins[row[f"{name}_start"] : row[f"{name}_end"]]
            for name in ("aspect", "opinion", "sent")
        )
        # Only the opinion is unique to its sentence. Text that is the same cannot be told apart.
        if terms:
            assert opinion == terms[-1] and row["aspect"] == ("soup" if len(terms) > 1 else None)
        else:
            assert sent[13:17] == sentence[13:17]
    # And no sentence that is still whole has lost a quad.
    for category, (_, sentence) in history.sources.items():
        if sentence[0] in origins:
            start = origins.index(sentence[0])
            is_glued = doc.text[max(start - 1, 0) : start].isalnum()
            assert category in found or origins[start : start + 18] != sentence or is_glued


def version_1(*sentences):
    doc = labelled(*sentences)
    doc.user_data = {
        ("._.", "acos_window", window.start, window.end): {
            "version": 1,
            "rows": [quad.shift(-window.start)[:5] for quad in window.quads],
            "domain": "inn",
            "elements": ELEMENTS,
            "notes": (),
            "annotated": True,
        }
        for window in read_windows(doc)
    }
    return doc


@pytest.mark.parametrize("copy", [*COPIES, lambda doc: cut(doc[4:]), lambda doc: cut(doc[:4])])
def test_version_1_opens_as_a_new_doc_does(copy):
    old, new = copy(version_1(SOUP, STAFF)), copy(labelled(SOUP, STAFF))
    assert read_windows(old) == read_windows(new) != []
    assert {stored["version"] for stored in old.user_data.values()} == {3}


def test_version_1_with_a_window_that_ends_in_a_space_goes_to_json():
    doc = ENGLISH(SOUP + " ")
    doc.user_data["._.", "acos_window", 0, 19] = version_1(SOUP).user_data.popitem()[1]
    assert categories(through_json(doc)) == ["soup"]


def test_json_of_version_1():
    value = json.loads(json.dumps(version_1(SOUP).user_data.popitem()[1]))
    spans = {"underscore_span": {"acos_window": [{"start": 0, "end": 18, "value": value}]}}
    doc = Doc(ENGLISH.vocab).from_json(ENGLISH(SOUP).to_json() | spans)
    assert rows(doc) == rows(labelled(SOUP))


def test_version_1_joins_whole_and_yields_to_a_known_text():
    old, other = version_1(SOUP, STAFF), labelled("The table was tiny.")
    assert categories(Doc.from_docs([old, other, old])) == [
        "soup",
        "staff",
        "table",
        "soup",
        "staff",
    ]
    assert categories(Doc.from_docs([cut(old[:5]), other])) == ["soup", "table"]


def test_a_stray_window_of_version_1_is_left_out_where_it_shows():
    joined = Doc.from_docs(
        [cut(version_1(SOUP, STAFF)[:5]), version_1("The bedroom was enormous.")]
    )
    with pytest.warns(AcosWarning, match="read from other text"):
        assert categories(joined) == ["soup", "bedroom"]


def test_a_later_version_is_refused():
    doc = labelled(SOUP)
    stored = doc.to_json(underscore=["acos_window"])
    stored["_"]["acos_window"]["version"] = 4
    with pytest.raises(AcosError, match="Upgrade"):
        Doc(doc.vocab).from_json(stored)
    # Version 1 looks at this entry alone, and so refuses later ones in the same way.
    doc.user_data["._.", "acos_window", 0, None]["version"] = 4
    with pytest.raises(AcosError, match="Upgrade"):
        rows(doc)
