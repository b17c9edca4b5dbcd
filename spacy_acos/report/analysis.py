"""Everything that a report knows, worked out once for the page, the terminal and the JSON."""

import warnings
from collections.abc import Sequence

from ..errors import AcosWarning
from ..topics.encoder import EncoderUnavailable
from .columns import choose_columns
from .counts import LEAST_REVIEWS, Partition, count_repeats
from .findings import find
from .options import Options
from .periods import Period, choose_unit, places_in, split_time
from .reviews import Review
from .stars import star_effects
from .statistics import Estimate
from .subjects import Opinions, Subject, category_subjects, theme_subjects, whole_subject


class Analysis:
    def __init__(self, reviews: Sequence[Review], options: Options, bad_rows: int = 0) -> None:
        self.reviews, self.bad_rows = reviews, bad_rows
        self.read_count = sum(review.is_read for review in reviews)
        self.columns = choose_columns(
            [review.cells for review in reviews], options if reviews else Options()
        )
        self.notices: list[str] = []
        for notice in self.columns.notices:
            self._notify(notice)
        if repeats := count_repeats(reviews):
            self._notify(
                f"Some long reviews repeat an earlier one word for word ({repeats:,} in all). "
                "Each copy is counted, which can make a finding out of nothing."
            )

        self.opinions = Opinions(reviews)
        self.complaints = whole_subject(self.opinions, "negative")
        self.praise = whole_subject(self.opinions, "positive")
        self.categories = category_subjects(self.opinions)
        self.themes = self._find_themes() if options.themes else None

        self.groups = {
            column.name: Partition(column.places, len(column.values), reviews)
            for column in self.columns.groups
        }
        self.days = [day for day in self.columns.date.days if day]
        self.unit = choose_unit(self.days, LEAST_REVIEWS) if self.days else None
        self.periods: list[Period] = split_time(self.days, self.unit) if self.unit else []
        self.time = None
        if self.periods:
            places = places_in(self.periods, self.columns.date.days)
            self.time = Partition(places, len(self.periods), reviews)

        compared = {c.name: self.groups[c.name] for c in self.columns.groups if c.is_compared}
        subjects = [self.complaints, *(self.themes or []), *self.categories]
        self.findings = find(subjects, compared, self.time)
        self.star_effects = self._measure_stars(next(iter(compared.values()), None))

    def _notify(self, notice: str) -> None:
        self.notices.append(notice)
        warnings.warn(notice, AcosWarning, stacklevel=3)

    def _find_themes(self) -> list[Subject] | None:
        try:
            return theme_subjects(self.opinions)
        except EncoderUnavailable as error:
            # The cause can name folders of this machine, so it stays out of the page.
            self.notices.append("There are no themes: the sentence encoder could not be fetched.")
            warnings.warn(f"The report has no themes. {error}", AcosWarning, stacklevel=3)
            return None

    def _measure_stars(self, groups: Partition | None) -> dict[Subject, Estimate]:
        if not self.columns.stars:
            return {}
        pairs = zip(self.reviews, self.columns.stars, strict=True)
        stars = [stars if review.is_read else None for review, stars in pairs]
        # Themes and categories cover the same opinions, so each kind has a regression to itself.
        return {
            **star_effects(self.themes or [], stars, self.opinions, groups),
            **star_effects(self.categories, stars, self.opinions, groups),
        }
