"""Files of labelled data into training corpora, with what a user should know of them."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import spacy

from ..atomic import replacing
from ..doc.char_quad import elements_of
from ..errors import AcosError, counted, summarize
from ..text.normalize import sentence_key
from .detection import plain_name
from .docs import to_docs, write_docs
from .labels import other_spellings
from .reading import LabelledFile, ReadOptions, read_files
from .record import Record, quads_of
from .statistics import statistics

_MOST_FAULTS_SHOWN = 100


class Conversion(NamedTuple):
    # The number of Docs in each file.
    written: dict[Path, int]
    statistics: dict[str, str]
    warnings: list[str]


def output_paths(
    paths: Sequence[Path], output: Path, *, overwrite: bool, other_inputs: Iterable[Path] = ()
) -> list[Path]:
    """The corpus for each path: `output` if that is a .spacy file, or else a file in it."""
    is_one = output.suffix == ".spacy"
    outputs = [output if is_one else output / f"{plain_name(path).stem}.spacy" for path in paths]
    if not is_one and len({path.name.casefold() for path in outputs}) < len(outputs):
        raise AcosError("Two files have one name. Convert them apart, or into one .spacy file.")
    inputs = [path for path in (*paths, *other_inputs) if path.exists()]
    for path in (path for path in (output, *outputs) if path.exists()):
        if any(map(path.samefile, inputs)):
            raise AcosError(f"{path} is an input. Name another output.")
    if not is_one and output.is_file():
        raise AcosError(f"{output} is a file. Name a folder, or a file that ends in .spacy.")
    for path in filter(Path.exists, outputs):
        if path.is_dir():
            raise AcosError(f"{path} is a folder. Name another output.")
        if not overwrite:
            raise AcosError(f"{path} exists. Pass --overwrite to replace it.")
    return outputs


def load_labelled(
    paths: Sequence[Path],
    options: ReadOptions,
    *,
    log: Callable[[str], None],
    domain: str | None = None,
    skip_bad: bool = False,
) -> list[list[Record]]:
    """The records of each of `paths`. `log` gets what was read, assumed and skipped."""
    files, respelled = read_files(paths, options)
    for line in (*(file.describe() for file in files), *respelled):
        log(line)
    faults = [str(fault) for file in files for fault in file.faults]
    empty = next((file.path for file in files if not file.records), None)
    if faults and (empty or not skip_bad):
        advice = f" ({empty} has no good row)" if empty else " (--skip-bad skips them)"
        heading = f"{counted(len(faults), 'bad row')}, so nothing is written{advice}"
        raise AcosError(summarize(heading, faults, _MOST_FAULTS_SHOWN))
    if faults:
        heading = f"Skipped {counted(len(faults), 'bad row')}, and the other quads of the same text"
        log(summarize(heading, faults, _MOST_FAULTS_SHOWN))
    for record in (record for file in files for record in file.records):
        record.domain = domain or record.domain
    for warning in _disagreements(files):
        log(f"Warning: {warning}")
    return [file.records for file in files]


def _disagreements(files: Sequence[LabelledFile]) -> Iterable[str]:
    tasks = {x.path: elements for x in files if (elements := elements_of(quads_of(x.records)))}
    if len(set(tasks.values())) > 1:
        lines = [f"{path}: {', '.join(elements)}" for path, elements in tasks.items()]
        yield summarize("the files do not label the same elements", lines)
    records = [record for file in files for record in file.records]
    if spellings := other_spellings(records, "category"):
        lines = [f"{rare!r} and {usual!r}" for rare, usual in spellings.items()]
        yield summarize("these are read as different categories", lines)


def convert(
    paths: Sequence[Path],
    outputs: Sequence[Path],
    options: ReadOptions,
    *,
    log: Callable[[str], None],
    domain: str | None = None,
    skip_bad: bool = False,
    lang: str = "en",
) -> Conversion:
    """Writes each of `paths` to its one of `outputs`. Those with the same output are joined."""
    corpora: dict[Path, list[Record]] = {}
    loaded = load_labelled(paths, options, log=log, domain=domain, skip_bad=skip_bad)
    for output, records in zip(outputs, loaded, strict=True):
        corpora.setdefault(output, []).extend(records)
    return write_corpora(corpora, lang)


def write_corpora(corpora: dict[Path, list[Record]], lang: str = "en") -> Conversion:
    try:
        nlp = spacy.blank(lang)
    except ImportError as error:
        raise AcosError(f"spaCy has no tokenizer for --lang {lang}: {error}") from None
    earlier, seen, warnings = list[Record](), set[str](), []
    # No corpus is replaced until all are written, so that train and dev stay of one making.
    with ExitStack() as renames:
        for output, records in corpora.items():
            if shared := [record.origin for record in records if _sentence_keys(record) & seen]:
                heading = f"{len(shared)} texts for {output.name} are also in an earlier file"
                warnings.append(summarize(heading, shared, 3))
            write_docs(to_docs(records, nlp), renames.enter_context(replacing(output)))
            earlier += records
            seen.update(*map(_sentence_keys, records))
    if all(r.all_quads and all(s.quads for s in r.sentences) for r in earlier):
        warnings.append("no text is marked as having no opinion. Add some plain facts, unlabelled.")
    written = {output: len(records) for output, records in corpora.items()}
    return Conversion(written, statistics(earlier), warnings)


def _sentence_keys(record: Record) -> set[str]:
    texts = [record.text[start:end] for start, end, _ in record.sentences]
    return set(map(sentence_key, [record.text, *texts])) - {""}
