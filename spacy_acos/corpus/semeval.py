"""SemEval XML: 2015 and 2016's whole reviews, and 2014's sentences with aspect terms."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..char_quad import CharQuad
from ..errors import AcosError
from .record import Fault, Record, Sentence, checked_chars, parse_each


def read(path: Path, encoding: str) -> Iterator[Record | Fault]:
    """XML names its own encoding."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler = lambda tag, attributes: builder.start(
        tag, {**attributes, "line": str(parser.CurrentLineNumber)}
    )
    parser.EndElementHandler, parser.CharacterDataHandler = builder.end, builder.data
    try:
        parser.Parse(path.read_bytes(), True)
    except expat.ExpatError as error:
        raise AcosError(f"{path}:{error.lineno}: not valid XML ({error})") from None
    root = builder.close()
    units = list(root.iter("Review")) or list(root.iter("sentence"))
    return parse_each(path, ((int(unit.attrib["line"]), unit) for unit in units), _parse)


def _parse(origin: str, unit: Element) -> Record:
    record = Record(origin, "", is_divided=True)
    for sentence in unit.iter("sentence"):
        text = sentence.findtext("text") or ""
        if not text.strip():
            continue
        start = len(record.text) + bool(record.text)
        record.text += " " * bool(record.text) + text
        opinions = [*sentence.iter("Opinion"), *sentence.iter("aspectTerm")]
        quads = [_label(text, opinion).shift(start) for opinion in opinions]
        record.sentences.append(Sentence(start, start + len(text), quads))
    return record


def _label(text: str, opinion: Element) -> CharQuad:
    term, aspect = opinion.get("target", opinion.get("term")), None
    if term and term != "NULL":
        try:
            start, end = int(opinion.attrib["from"]), int(opinion.attrib["to"])
            aspect = checked_chars(text, start, end, term)
        except AcosError as error:
            raise AcosError(f"on line {opinion.get('line')}, {error}") from None
    return CharQuad(aspect, opinion.get("category"), None, opinion.attrib["polarity"])
