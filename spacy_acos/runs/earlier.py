"""The records of an earlier run, filtered or recategorised. T5 is not run."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from ..errors import AcosError, counted
from ..model.inference_settings import DecodingSettings
from ..pipeline.settings import AUTO
from ..tables.tables import Row, Table
from ..topics.categorizer import Categorizer
from .changes import seen_in
from .edits import fit_quads, lost_sentences
from .manifest import join_model
from .results import ERROR, LANG, NumberedRow, Result, StoredResults, sound_quads, split_record
from .source import Results, Source, Tell, in_batches

# The encoder sorts a batch by length and reads each distinct phrase once.
_BATCH_REVIEWS = 1_000


class EarlierResults(Source):
    is_results = True

    def __init__(self, table: Table, name: str, settings: Mapping[str, Any], tell: Tell) -> None:
        self._settings = settings
        self._threshold = DecodingSettings(threshold=settings.get("threshold")).threshold
        self._stored = stored = StoredResults(replace(table, sides={}) if table.sides else table)
        self.earlier_seen = seen_in(stored.manifest)
        self._is_given_sides = bool(table.sides)
        self._left_out = self._kept = self._cut = 0
        super().__init__(stored.table, name, stored.text_columns, len(stored), tell)

    def describe(self) -> list[str]:
        return [
            *(self.table.describe() if self.text_columns else ()),
            f"{self.name} has the results of {counted(self.rows, 'review')}.",
            *(f"Warning: {warning}" for warning in self._warnings()),
        ]

    def _warnings(self) -> Iterator[str]:
        """Lines on what was asked for and cannot be done, and on reviews that are gone."""
        written, wanted = self._stored.manifest.get("rows"), self._settings.get("domain", AUTO)
        if not (self.text_columns or self._stored.reads_sentences):
            yield (
                "The column of reviews is gone, so none of their words are used. If the quads' "
                "sentences may be, pass --text-column sent."
            )
        if written not in (None, self.rows):
            yield f"`extract` wrote {counted(written, 'review')}, and {self.rows:,} are here now."
        if wanted != AUTO and self._domains - {wanted}:
            yield (
                f"These results are in the domain {', '.join(sorted(self._domains))}, which "
                f"--domain cannot change. For {wanted}, start from the file of reviews."
            )
        flags = [f"--{name}" for name in ("model", "decoding") if name in self._settings]
        for flag in flags + ["--liked-column or --disliked-column"] * self._is_given_sides:
            yield f"{flag} does nothing to earlier results. Start from the file of reviews."

    @cached_property
    def _domains(self) -> set[str]:
        return {str(domain) for _, row in self._stored if (domain := row.values.get("domain"))}

    @property
    def domain(self) -> str | None:
        return next(iter(self._domains)) if len(self._domains) == 1 else None

    @property
    def categories(self) -> list[str]:
        if "categories" in self._settings:
            return [category.name for category in self._categorizer.categories]
        return list(map(str, self._stored.manifest.get("categories", [])))

    @cached_property
    def _categorizer(self) -> Categorizer:
        return Categorizer(self._settings["categories"])

    @property
    def signature(self) -> str:
        return join_model(
            "results", {n: self._settings.get(n) for n in ("threshold", "categories")}
        )

    @property
    def memory(self) -> dict[str, str]:
        return {name: value for name, value in self._stored.manifest.items() if name == "seen"}

    def reviews(self) -> Iterator[NumberedRow]:
        for number, row in self._stored:
            yield NumberedRow(number, row._replace(values=split_record(row.values)[0]))

    def text_of(self, record: Mapping[str, Any]) -> str:
        return self._stored.text_of(record)

    def _results(self, skip: int) -> Results:
        results = (self._checked(row) for _, row in islice(self._stored, skip, None))
        if "categories" in self._settings:
            return in_batches(results, _BATCH_REVIEWS, self._recategorize)
        return results

    def _checked(self, row: Row) -> tuple[Mapping[str, Any], Result]:
        values, result = split_record(row.values)
        if ERROR in result:
            self._tell(f"{self.name}:{row.line}: {result[ERROR]}")
            return values, result | {"quads": None}
        try:
            quads = sound_quads(result["quads"], row.fault)
        except AcosError as error:
            return values, self._bad_row(row.line, str(error))
        # A quad that was typed in has no score.
        kept = [q for q in quads if q["score"] is None or q["score"] >= (self._threshold or 0)]
        self._left_out += len(quads) - len(kept)
        self._kept += len(kept)
        text = self.text_of(row.values)
        kept, cut = fit_quads(kept, text)
        if cut:
            self.lost.setdefault(text, []).extend(lost_sentences(quads, text))
        self._cut += cut
        return values, result | {"quads": kept}

    def _recategorize(self, results: list[Result]) -> None:
        quads = [q | {"lang": result[LANG]} for result in results for q in result["quads"] or ()]
        changed = iter(self._categorizer.recategorize(quads))
        for result in results:
            if result["quads"]:
                result["quads"] = list(islice(changed, len(result["quads"])))

    def notes(self) -> list[str]:
        notes = super().notes()
        if self._cut:
            notes.append(
                f"Note: {counted(self._cut, 'quad')} quoted words that are not in the review any "
                "more. Those words are left out, and the category and sentiment still count."
            )
        if self._threshold is not None and self._left_out:
            notes.append(f"--threshold left out {counted(self._left_out, 'quad')}.")
        elif self._threshold is not None and self._kept:
            notes.append(
                f"Note: no quad here scores under {self._threshold:g}. --threshold cannot bring "
                "back those that the earlier run left out; for that, start from the reviews."
            )
        return notes
