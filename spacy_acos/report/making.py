"""From files of reviews or of results to a report's files."""

import json
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from itertools import compress
from pathlib import Path

from ..atomic import replacing
from ..errors import AcosError, counted
from ..runs.identity import Identity
from ..runs.job import Job
from ..runs.opening import open_source
from ..runs.results import ERROR, LANG, language_of, split_record
from ..runs.source import RunOptions, Source
from ..tables.tables import Table
from ..topics.asking import AnalyzedReview, answer_questions
from ..topics.categorizer import Categorizer
from ..topics.topic_file import add_topics, read_topics
from .analysis import Analysis
from .columns import choose_columns, named_column
from .corrections import correct, read_corrections
from .joining import File, join_files, name_alike
from .page import render_page
from .reviews import Options, Review, read_cells, shown_quad
from .summary import Json


def analyze_files(tables: Sequence[Table], run: RunOptions, options: Options) -> Analysis:
    """The model reads only the files that are not results."""
    log = run.log
    # A fault in these is told before the model's long run.
    corrections = read_corrections(options.corrections)
    if options.topics and options.topics.exists():
        read_topics(options.topics)
    files: list[File] = []
    rows = bad_rows = 0
    domain, categories = None, []
    with ExitStack() as stack:
        scopes = [stack.enter_context(ExitStack()) for _ in tables]
        pairs = zip(scopes, tables, strict=True)
        sources = [scope.enter_context(open_source(table, run)) for scope, table in pairs]
        if any(isinstance(source, Job) for source in sources):
            _prepare(sources, options)
        for scope in scopes:
            # Each is let go when it is done, since it holds a model.
            with scope:
                source = sources.pop(0)
                source.resumed_domain = domain
                files.append(_read(source, rows, is_alone=len(tables) == 1))
                rows, bad_rows = rows + source.rows, bad_rows + source.bad_rows
                if sources:
                    domain = domain or source.domain
                categories += source.categories
    reviews = join_files(files, options.id_column, log) if len(files) > 1 else files[0].reviews
    reviews = _without_copies(reviews, options)
    if repeated := sum(len(file.reviews) for file in files) - len(reviews):
        log(f"Counted once: {counted(repeated, 'row')} repeated a review.")
    if corrections:
        unused = correct(reviews, corrections)
        log(f"Corrected: {counted(sum(review.is_checked for review in reviews), 'review')}.")
        if unused:
            log(f"Not used: {counted(unused, 'correction')} whose text is in no review.")
        if "categories" in run.settings:
            _recategorize_checked(reviews, Categorizer(run.settings["categories"]))
    passing = _passing([review.cells for review in reviews], options)
    return Analysis([*compress(reviews, passing)], options, bad_rows, categories)


def _prepare(sources: Sequence[Source], options: Options) -> None:
    """A report keeps no journal, so what could fail is tried before the model's long run."""
    cells = []
    for source in sources:
        rows = (row.values for _, row in source.reviews() if not row.fault)
        own = [read_cells(values, source.text_columns) for values in rows]
        if own and options.id_column:
            named_column(own, options.id_column)
        cells += own
    if cells:
        name_alike(cells)
        choose_columns(cells, options)
        _passing(cells, options, is_before_model=True)
    for source in sources:
        if isinstance(source, Job):
            source.fetch()
    if options.questions:
        answer_questions([AnalyzedReview("A trial.", None, [])], options.questions)


def _read(source: Source, rows_before: int, *, is_alone: bool) -> File:
    reviews, is_sound, unread = [], [], []
    for number, record in enumerate(source.records(), 1):
        is_sound.append(ERROR not in record)
        if ERROR in record:
            continue
        text, (values, result) = source.text_of(record), split_record(record)
        cells = read_cells(values, source.text_columns, result["domain"], result[LANG])
        quads = [shown_quad(quad, text, result[LANG]) for quad in result["quads"]]
        reviews.append(Review(rows_before + number, text, cells, quads, not language_of(record)))
        if text.strip() and not (quads or result["domain"] or language_of(record)):
            unread.append(number)
    # Every review that was read has a domain, unless the whole column was deleted.
    if unread and any(review.cells["domain"] for review in reviews):
        raise AcosError(
            f"{source.name} has {counted(len(unread), 'review')} that the model never read, from "
            f"number {unread[0]:,} on, which would count as having no opinion. Remove them, and "
            "name their own file after this one or add it with `extract --update`."
        )
    candidates = [] if is_alone else [*compress(source.candidates(), is_sound)]
    return File(source.name, reviews, candidates, source.earlier_seen)


def _without_copies(reviews: list[Review], options: Options) -> list[Review]:
    """Exports that were pasted together. Only an id, or a date and a long text, shows a copy."""
    firsts: dict[tuple[str, ...], Review] = {}
    copies = [r for r in reviews if firsts.setdefault((r.text, *r.cells.values()), r) is not r]
    if not copies:
        return reviews
    columns = choose_columns([review.cells for review in firsts.values()], options)
    dropped = {
        review.number
        for review in copies
        if review.cells.get(columns.id_name or "")
        or (review.cells.get(columns.date.name or "") and Identity(review.text, {}).is_telling)
    }
    return [review for review in reviews if review.number not in dropped]


def _recategorize_checked(reviews: Sequence[Review], categorizer: Categorizer) -> None:
    """Corrections that were made under another list of categories."""
    checked = (quad for review in reviews if review.is_checked for quad in review.quads)
    stale = [quad for quad in checked if quad["category"] not in categorizer.labels]
    for quad, changed in zip(stale, categorizer.recategorize(stale), strict=True):
        quad.update(changed)


def _passing(
    rows: Sequence[Mapping[str, str]], options: Options, *, is_before_model: bool = False
) -> list[bool]:
    """A row must have one of the values that are named for each column."""

    def folded(cell: str) -> str:
        return unicodedata.normalize("NFKC", " ".join(cell.split())).casefold()

    wanted: dict[str, set[str]] = defaultdict(set)
    cells: dict[str, list[str]] = {}
    for column, value in options.where if rows else ():
        name, cells[name] = named_column(rows, column)
        if is_before_model and name in ("domain", LANG):
            continue
        if folded(value) not in set(map(folded, set(cells[name]))):
            usual = ", ".join(repr(cell[:40]) for cell, _ in Counter(cells[name]).most_common(8))
            raise AcosError(f"No review has {value!r} in {column!r}. The commonest are {usual}.")
        wanted[name].add(folded(value))
    passing = [all(folded(cells[n][at]) in wanted[n] for n in wanted) for at in range(len(rows))]
    if wanted and not any(passing):
        raise AcosError("No review has all of the values that --where names.")
    return passing


def write_report(
    analysis: Analysis, summary: Json, title: str, page: Path, json_path: Path | None
) -> None:
    outputs = {page: render_page(analysis, summary, title)}
    if json_path:
        text = json.dumps(summary, ensure_ascii=False, indent=2) + "\n"
        outputs[json_path] = text.encode(errors="replace")
    for path, content in outputs.items():
        with replacing(path) as unfinished:
            unfinished.write_bytes(content)
    keep_topics(analysis)


def keep_topics(analysis: Analysis) -> None:
    if analysis.options.topics and analysis.topics is not None:
        add_topics(analysis.options.topics, analysis.new_entries)
