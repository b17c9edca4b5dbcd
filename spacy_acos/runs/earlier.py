"""The records of an earlier run, filtered or recategorised. The model is not run."""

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
from .changes import Candidate
from .edits import fit_quads, lost_words
from .identity import Identity, keys_of
from .manifest import NO_WEIGHTS, signature
from .results import (
    ANSWERS,
    ERROR,
    LANG,
    NumberedRow,
    Result,
    ResultRecord,
    join_record,
    sound_quads,
    split_record,
)
from .source import RunOptions, Source
from .stored import StoredResults

# The encoder sorts a batch by length and reads each distinct phrase once.
_BATCH_REVIEWS = 1_000


class EarlierResults(Source):
    def __init__(self, table: Table, name: str, options: RunOptions) -> None:
        super().__init__(name, options)
        self._settings = settings = options.settings
        self._threshold = DecodingSettings(threshold=settings.get("threshold")).threshold
        self._categorizer = (
            Categorizer(settings["categories"]) if "categories" in settings else None
        )
        self._stored = stored = StoredResults(replace(table, sides={}) if table.sides else table)
        self.table, self.text_columns, self.rows = stored.table, stored.text_columns, len(stored)
        self._rows, self.earlier_seen = stored.__iter__, stored.seen
        self._has_other_sides = bool(table.sides.items() - stored.manifest.sides.items())
        self._left_out = self._kept = self._cut = 0
        for line in self.table.describe() if self.text_columns else ():
            self.log(line)
        self.log(f"{name} has the results of {counted(self.rows, 'review')}.")
        for warning in self._warnings():
            self.log(f"Warning: {warning}")

    def _warnings(self) -> Iterator[str]:
        """Lines on what was asked for and cannot be done, and on reviews that are gone."""
        manifest, wanted = self._stored.manifest, self._settings.get("domain", AUTO)
        if not (self.text_columns or self._stored.reads_sentences):
            yield (
                "The column of reviews is gone, so none of their words are used. If the quads' "
                "sentences may be, pass --text-column sent."
            )
        if (written := manifest.rows) not in (None, self.rows):
            yield f"`extract` wrote {counted(written, 'review')}, and {self.rows:,} are here now."
        if wanted != AUTO and self._domains - {wanted}:
            yield (
                f"These results are in the domain {', '.join(sorted(self._domains))}, which "
                f"--domain cannot change. For {wanted}, start from the file of reviews."
            )
        new = {name for name, x in self._settings.items() if x != manifest.settings.get(name)}
        flags = [f"--{name}" for name in ("model", "decoding") if name in new]
        for flag in flags + ["--liked-column or --disliked-column"] * self._has_other_sides:
            yield f"{flag} does nothing to earlier results. Start from the file of reviews."

    @cached_property
    def _domains(self) -> set[str]:
        return {str(domain) for _, row in self._stored if (domain := row.values.get("domain"))}

    @property
    def domain(self) -> str | None:
        return next(iter(self._domains)) if len(self._domains) == 1 else None

    @property
    def categories(self) -> list[str]:
        if self._categorizer:
            return [category.name for category in self._categorizer.categories]
        return self._stored.manifest.categories

    @property
    def signature(self) -> str:
        return signature(
            NO_WEIGHTS, {x: self._settings.get(x) for x in ("threshold", "categories")}
        )

    def reviews(self) -> Iterator[NumberedRow]:
        for number, row in self._rows():
            yield NumberedRow(number, row._replace(values=split_record(row.values)[0]))

    def candidates(self) -> Iterator[Candidate]:
        for _, (_, record, fault) in self._rows():
            values, text = split_record(record)[0], self.text_of(record)
            try:
                is_bad, lost = False, lost_words(sound_quads(record.get("quads"), fault), text)
            except AcosError:
                is_bad, lost = True, []
            identity = Identity.of(text, values, self.text_columns)
            yield Candidate(identity, is_bad, lost, columns=keys_of(values))

    def text_of(self, record: Mapping[str, Any]) -> str:
        return self._stored.text_of(record)

    def _batches(self, skip: int) -> Iterator[list[ResultRecord]]:
        rows = islice(self._rows(), skip, None)
        while batch := [join_record(*self._checked(x)) for _, x in islice(rows, _BATCH_REVIEWS)]:
            if self._categorizer:
                quads = [q | {"lang": x[LANG]} for x in batch for q in x["quads"] or ()]
                changed = iter(self._categorizer.recategorize(quads))
                for record in (record for record in batch if record["quads"]):
                    record["quads"] = list(islice(changed, len(record["quads"])))
            yield batch

    def _checked(self, row: Row) -> tuple[Mapping[str, Any], Result]:
        values, result = split_record(row.values)
        # The journal of a run with --ask has them.
        result.pop(ANSWERS, None)
        if ERROR in result:
            self.log(f"{self.name}:{row.line}: {result[ERROR]}")
            return values, result | {"quads": None}
        try:
            quads = sound_quads(result["quads"], row.fault)
        except AcosError as error:
            return values, self._bad_row(row.line, str(error))
        # A quad that was typed in has no score.
        kept = [q for q in quads if q["score"] is None or q["score"] >= (self._threshold or 0)]
        self._left_out += len(quads) - len(kept)
        self._kept += len(kept)
        kept, cut = fit_quads(kept, self.text_of(row.values))
        self._cut += cut
        return values, result | {"quads": kept}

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
