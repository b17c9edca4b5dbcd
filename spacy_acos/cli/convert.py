"""Convert labelled data into a training corpus, and check it."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..corpus.conversion import Conversion, write_corpora
from ..corpus.reading import LAYOUTS, read_records
from ..corpus.record import Record
from ..errors import AcosError, summarize
from .options import add_overwrite_option, add_table_options, check_output, format_table, tell


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument(
        "-o", "--output", type=Path, required=True,
        help="a .spacy file, or a folder that gets one for each FILE",
    )  # fmt: skip
    parser.add_argument("--domain", help="the name of this data's category scheme")
    parser.add_argument("--layout", choices=LAYOUTS, help="default: told from the file")
    parser.add_argument("--categories", type=Path, help="JSON with the allowed categories as keys")
    parser.add_argument("--sentiments", nargs="+", help="the allowed sentiments")
    parser.add_argument("--skip-bad", action="store_true", help="skip and count bad rows")
    parser.add_argument("--lang", default="en", help="the language of spaCy's tokenizer")
    add_table_options(parser)
    add_overwrite_option(parser)


def run(args: Namespace) -> int:
    is_one = args.output.suffix == ".spacy"
    outputs = [args.output if is_one else args.output / f"{p.stem}.spacy" for p in args.files]
    if not is_one and len(set(outputs)) < len(outputs):
        raise AcosError("Two files have one name. Convert them apart, or into one .spacy file.")
    corpora: dict[Path, list[Record]] = {}
    faults: list[str] = []
    for path, output in zip(args.files, outputs, strict=True):
        check_output(output, path, args.overwrite)
        records, found = read_records(
            path,
            layout=args.layout,
            encoding=args.encoding,
            text_column=args.text_column,
            sheet=args.sheet,
            categories=_categories(args.categories),
            sentiments=args.sentiments,
        )
        faults += map(str, found)
        for record in records:
            record.domain = args.domain or record.domain
        corpora.setdefault(output, []).extend(records)
    if faults and not (args.skip_bad and all(corpora.values())):
        advice = "" if args.skip_bad else " (--skip-bad skips them)"
        raise AcosError(
            summarize(f"{len(faults)} bad rows, so nothing is written{advice}", faults, 100)
        )
    if faults:
        tell(summarize(f"Skipped {len(faults)} bad rows, with their texts", faults, 100))
    print_conversion(write_corpora(corpora, args.lang))
    return 0


def print_conversion(conversion: Conversion) -> None:
    for output, count in conversion.written.items():
        print(f"Wrote {count} Docs to {output}")
    print(format_table(conversion.statistics.items()))
    for warning in conversion.warnings:
        tell(f"Warning: {warning}")


def _categories(path: Path | None) -> list[str] | None:
    try:
        return list(json.loads(path.read_bytes())) if path else None
    except json.JSONDecodeError as error:
        raise AcosError(f"{path}:{error.lineno}: not valid JSON ({error.msg})") from None
