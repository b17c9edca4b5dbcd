import pytest

from spacy_acos.doc.char_quad import CharQuad
from spacy_acos.formats import create_format
from spacy_acos.formats.codec import Codec
from spacy_acos.formats.scheme import Scheme
from spacy_acos.text.normalize import normalize

CODEC = Codec(create_format({"name": "spacy-acos.Nat.v1"}), Scheme({}, [], ("aspect", "opinion")))


def read(text, target, **options):
    (quad,) = CODEC.read(target, normalize(text), **options).quads
    return tuple(chars and text[slice(*chars)] for chars in (quad.aspect, quad.opinion))


@pytest.mark.parametrize(
    ("text", "generated", "opinion"),
    [
        ("It isn't bright", "' t bright", "isn't bright"),
        ("It isn’t bright", "t bright", "isn’t bright"),
        ("It isn't bright", "bright", "isn't bright"),
        ("It just won't", "just won", "just won't"),
        ("I can't", "can '", "can't"),
        ("It's bright", "' s bright", "bright"),
        ("it isn ' t bright", "' t bright", "' t bright"),
        ("it is n't bright", "bright", "is n't bright"),
        ("It is not\nBright", "bright", "not\nBright"),
        ("not all that bright", "bright", "not all that bright"),
        ("It is far from good", "good", "far from good"),
        ("anything but friendly", "friendly", "anything but friendly"),
        ("I cannot say that I liked it", "liked", "cannot say that I liked"),
        ("Not only bright", "bright", "bright"),
        ("No, bright", "bright", "bright"),
        ("The knot held", "held", "held"),
        ("Wifi 😡😡", "face", "😡😡"),
        ("Wifi #badservice", "bad", "bad"),
    ],
)
def test_an_opinion_is_whole_words_with_its_negator(text, generated, opinion):
    assert read(text, f"THE IT IS {generated}") == (None, opinion)


def test_aspects():
    assert read("The chef's rude", "THE chef IS rude") == ("chef", "rude")
    assert read("Dr No rocks", "THE dr no IS rocks") == ("Dr No", "rocks")
    assert read("The wine, oh my, 🍷 good", "THE wine IS good") == ("wine", "good")


def test_the_modes_of_gas_take_terms_as_generated():
    assert read("not bright", "THE IT IS bright", normalization="word") == (None, "bright")


@pytest.mark.parametrize(
    ("text", "gold", "found"),
    [
        ("Wifi 👎🏻", "👎🏻", "👎🏻"),
        ("Wifi 🤤🤤🤤", "🤤", "🤤🤤🤤"),
        ("Wifi :'( today", ":'(", ":'("),
        ("Wifi :((", "(", ":(("),
        ("Wifi #neveragain", "#neveragain", "#neveragain"),
        ("Wifi #neveragain", "neveragain", "neveragain"),
        ("Wifi D: drive", "D:", "D:"),
        ("Wifi <b>hit</b> &amp; miss", "hit</b> &amp; miss", "hit</b> &amp; miss"),
    ],
)
def test_gold_symbols_read_back(text, gold, found):
    start = text.index(gold)
    quad = CharQuad((0, 4), None, (start, start + len(gold)), None)
    assert read(text, CODEC.write([quad], normalize(text), text)) == ("Wifi", found)


def test_a_term_that_is_repeated_many_times_goes_beside_its_partner():
    text = "good , food , " * 400 + "good food"
    (quad,) = CODEC.read("THE food IS good", normalize(text)).quads
    assert (quad.opinion[0], quad.aspect[1]) == (len(text) - 9, len(text))


def test_the_grammar_of_a_long_passage():
    grammar = CODEC.grammar(normalize("a soup , " * 1300 + "it is n't hot"))

    def state(target):
        return grammar.advance(grammar.start, target)

    assert grammar.is_complete(state("THE soup , a IS n ' t hot"))
    assert grammar.is_complete(state("THE soup IS isn ' t hot"))
    assert not state("THE oup") and not state("THE soup IS hot i")
