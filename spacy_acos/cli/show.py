"""Print the quads of a text. The word `show` can be left out."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..doc.char_quad import TERMS
from ..errors import AcosError
from ..pipeline.loading import generator_of, load_pipeline
from ..runs.analyzer import language_of_doc, readable, review_fault
from ..tables.tables import FILE_FORMATS
from ..text.tokenizing import make_doc
from .options import add_categories_option, add_model_options, format_table, model_settings


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", nargs="+")
    add_model_options(parser, default_domain="chosen from the text")
    add_categories_option(parser)


def _is_file_name(word: str) -> bool:
    suffix = Path(word).suffix[1:].lower()
    return suffix in (*FILE_FORMATS, "json", "gz") and (" " not in word or os.path.isfile(word))


def _row(quad: dict[str, Any], elements: Sequence[str]) -> list[str]:
    blanks = dict.fromkeys(TERMS, "(implicit)")
    if quad["referent"]:
        blanks["aspect"] = f"{quad['referent']} (earlier)"
    return [*(quad[name] or blanks.get(name, "") for name in elements), f"{quad['score']:.2f}"]


def run(args: Namespace) -> int:
    text = readable(" ".join(args.text))
    if name := next(filter(_is_file_name, args.text), None):
        raise AcosError(
            f"For a file, use `spacy-acos extract {name}` or `spacy-acos report {name}`."
        )
    if fault := review_fault(text):
        raise AcosError(fault)
    nlp = load_pipeline(**model_settings(args))
    doc, elements = nlp(make_doc(nlp, text)), generator_of(nlp).elements
    rows = [_row(quad.to_dict(), elements) for quad in doc._.quads]
    header = [name.upper() for name in (*elements, "score")]
    language = language_of_doc(doc)
    if rows or not language:
        print(format_table([header, *rows]) if rows else "No opinion found.")
    if language:
        part = "Part of this text" if rows else "This text"
        print(f"{part} is in a language that the model does not read ({language}).")
    print(f"Domain: {doc._.acos_domain}")
    return 0
