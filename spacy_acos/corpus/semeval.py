"""SemEval XML: 2015 and 2016's whole reviews, and 2014's sentences with terms and categories."""

from collections.abc import Callable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..doc.char_quad import CharQuad
from ..errors import AcosError, counted
from ..tables.text import open_seekable
from .locating import checked_chars
from .record import Item, LabelledSentence, Record, Remark, parse_each

_LABEL_TAGS = {"Opinion", "aspectTerm", "aspectCategory"}
_LIST_TAGS = {"sentences", "Opinions", "aspectTerms", "aspectCategories"}
_TAGS = {"Review", "sentence", "text", *_LIST_TAGS, *_LABEL_TAGS}

# A sentence's quads, from those of its terms and those of its categories.
Combine = Callable[[list[CharQuad], list[CharQuad]], list[CharQuad]]


def read(path: Path, *, by_category: bool = False, out_of_scope: bool = False) -> Iterator[Item]:
    """With `out_of_scope`, the sentences that SemEval left unlabelled stay in their reviews."""
    root = _parse_xml(path)
    sentences = list(root.iter("sentence"))
    if sentences and not any(element.tag in _LABEL_TAGS for element in root.iter()):
        raise AcosError(f"{path} has no Opinion, aspectTerm or aspectCategory, so no labels.")
    combine: Combine = _by_category
    if not by_category:
        combine = _paired if all(map(_can_pair, sentences)) else _by_term
    if combine is _by_term:
        yield Remark(
            "Categories are not used, since the file does not say which term has which. One with "
            "no term is an implicit aspect. --layout semeval-categories reads them and no terms."
        )
    elif any(all(_labels_of(sentence)) for sentence in sentences):
        yield Remark(
            "Aspect terms are not used."
            if by_category
            else "A term has its sentence's only category, or the only one with its polarity."
        )
    left_out = set() if out_of_scope else set(filter(_is_out_of_scope, sentences))
    if left_out:
        yield Remark(
            f"Left out {counted(len(left_out), 'OutOfScope sentence')}, which nobody labelled."
        )
    reviews = list(root.iter("Review"))
    in_reviews = {sentence for review in reviews for sentence in review.iter("sentence")}
    units = [
        (int(unit.attrib["line"]), unit)
        for unit in (*reviews, *(x for x in sentences if x not in in_reviews))
        if not (parts := set(unit.iter("sentence"))) or parts - left_out
    ]
    yield from parse_each(path, units, lambda at, unit: _parse(at, unit, combine, left_out))


def _parse_xml(path: Path) -> Element:
    """XML names its own encoding."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: builder.start(
        tag, {**attributes, "line": str(parser.CurrentLineNumber)}
    )
    parser.EndElementHandler, parser.CharacterDataHandler = builder.end, builder.data
    try:
        with open_seekable(path) as file:
            parser.Parse(file.read(), True)
    except expat.ExpatError as error:
        raise AcosError(f"{path}:{error.lineno}: not valid XML ({error})") from None
    return builder.close()


def _is_out_of_scope(sentence: Element) -> bool:
    return sentence.get("OutOfScope", "").upper() == "TRUE" and not any(_labels_of(sentence))


def _labels_of(sentence: Element) -> tuple[list[Element], list[Element]]:
    terms = [*sentence.iter("Opinion"), *sentence.iter("aspectTerm")]
    return terms, list(sentence.iter("aspectCategory"))


def _parse(origin: str, unit: Element, combine: Combine, left_out: set[Element]) -> Record:
    if (unknown := next((x for x in unit.iter() if x.tag not in _TAGS), None)) is not None:
        raise AcosError(f"on line {unknown.get('line')}, <{unknown.tag}> is no SemEval element")
    record = Record(origin, "", is_divided=True)
    for sentence in unit.iter("sentence"):
        text, labels = sentence.findtext("text") or "", _labels_of(sentence)
        if not text.strip() and any(labels):
            raise AcosError(f"on line {sentence.get('line')}, a sentence has labels and no text")
        if not text.strip() or sentence in left_out:
            continue
        start = len(record.text) + bool(record.text)
        record.text += " " * bool(record.text) + text
        terms, categories = ([_quad(text, x).shift(start) for x in group] for group in labels)
        record.sentences.append(
            LabelledSentence(start, start + len(text), combine(terms, categories))
        )
    _add_review_quads(record, unit)
    return record


def _add_review_quads(record: Record, unit: Element) -> None:
    """2016's second subtask labels whole reviews. Any of their sentences may hold the opinion."""
    in_sentences = {x for sentence in unit.iter("sentence") for x in sentence.iter()}
    labels = [x for x in unit.iter() if x.tag in _LABEL_TAGS and x not in in_sentences]
    said = {(quad.category, quad.sentiment) for quad in record.all_quads}
    quads = (_quad(record.text, label) for label in labels)
    record.quads = [x for x in quads if x.aspect or (x.category, x.sentiment) not in said]
    if record.quads:
        record.sentences = [sentence for sentence in record.sentences if sentence.quads]
        record.is_divided = False


def _quad(text: str, label: Element) -> CharQuad:
    term, aspect = label.get("target", label.get("term")), None
    if term and term != "NULL":
        try:
            start, end = int(label.attrib["from"]), int(label.attrib["to"])
            aspect = checked_chars(text, start, end, term)
        except AcosError as error:
            raise AcosError(f"on line {label.get('line')}, {error}") from None
    return CharQuad(aspect, label.get("category"), None, label.attrib["polarity"])


def _can_pair(sentence: Element) -> bool:
    terms, categories = _labels_of(sentence)
    polarities = [category.get("polarity") for category in categories]
    return len(categories) <= 1 or all(polarities.count(x.get("polarity")) == 1 for x in terms)


def _paired(terms: list[CharQuad], categories: list[CharQuad]) -> list[CharQuad]:
    def category_of(term: CharQuad) -> str | None:
        fitting = (x for x in categories if len(categories) == 1 or x.sentiment == term.sentiment)
        return term.category or next((x.category for x in fitting), None)

    quads = [term._replace(category=category_of(term)) for term in terms]
    return quads + [x for x in categories if all(x.category != quad.category for quad in quads)]


def _by_term(terms: list[CharQuad], categories: list[CharQuad]) -> list[CharQuad]:
    # A category's "conflict" sums up terms that disagree.
    said = {term.sentiment for term in terms}
    said |= {"conflict"} if len(said) > 1 else set()
    implicit = (x._replace(category=None) for x in categories if x.sentiment not in said)
    return [*terms, *dict.fromkeys(implicit)]


def _by_category(terms: list[CharQuad], categories: list[CharQuad]) -> list[CharQuad]:
    quads = [*categories, *(term._replace(aspect=None) for term in terms if term.category)]
    if terms and not quads:
        raise AcosError("a sentence has aspect terms and no category")
    return list(dict.fromkeys(quads))
