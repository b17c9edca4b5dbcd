"""Everything that a report knows, worked out once for the page, the terminal and the JSON."""

import re
import warnings
from collections.abc import Iterator, Sequence

from ..doc.display.tone import tones
from ..errors import AcosWarning
from ..topics.encoder import EncoderUnavailable
from ..topics.topic_file import Topic
from .columns import choose_columns
from .counts import LEAST_REVIEWS, Partition, count_repeats
from .findings import find
from .groups import follows_from, has_few_values, read_groups
from .options import Options
from .periods import Period, choose_unit, places_in, split_time
from .reviews import Review
from .stars import star_effects
from .statistics import Estimate
from .subjects import REQUEST, Opinions, Subject, category_subjects, whole_subject
from .topics import topics_of, ungrouped


class Analysis:
    def __init__(
        self,
        reviews: Sequence[Review],
        options: Options,
        bad_rows: int = 0,
        known_labels: Sequence[str] = (),
    ) -> None:
        self.reviews, self.options, self.bad_rows = reviews, options, bad_rows
        self.known_labels = known_labels
        self.read_count = sum(review.is_read for review in reviews)
        self.columns = choose_columns(
            [review.cells for review in reviews], options if reviews else Options()
        )
        self.notices: list[str] = []
        notices = [*self.columns.notices]
        if repeats := count_repeats(reviews):
            notices.append(
                f"Some long reviews repeat an earlier one word for word ({repeats:,} in all). "
                "Each copy is counted, which can make a finding out of nothing."
            )
        for notice in notices:
            self.notices.append(notice.partition("\n")[0])
            warnings.warn(notice.replace("\n", " "), AcosWarning, stacklevel=2)

        self.opinions = Opinions(reviews)
        self.complaints = whole_subject(self.opinions, "negative")
        self.praise = whole_subject(self.opinions, "positive")
        self.categories = category_subjects(self.opinions)
        self.topics: list[Subject] | None = None
        self.requests = ungrouped(whole_subject(self.opinions, REQUEST).members, self.opinions)
        self.new_entries: list[Topic] = []
        if options.themes:
            self._find_topics()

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
        topics: list[Subject] = self.topics or []
        # A point that is all of its topic would be the same test again.
        points = [
            point
            for topic in topics
            for point in topic.points
            if not topic.is_vague and len(point.reviews) < len(topic.reviews)
        ]
        subjects = [self.complaints, *topics, *points, *self.categories]
        self.findings = find(subjects, compared, self.time, list(self._unshown_groups()))
        self.star_effects = self._measure_stars(next(iter(compared.values()), None))

    def _find_topics(self) -> None:
        try:
            found = topics_of(self.opinions, self.reviews, self.options.topics)
            self.topics, self.requests, self.new_entries = found
        except EncoderUnavailable as error:
            # The cause can name folders of this machine, so it stays out of the page.
            self.notices.append("There are no topics: the sentence encoder could not be fetched.")
            warnings.warn(f"The report has no topics. {error}", AcosWarning, stacklevel=3)

    def _unshown_groups(self) -> Iterator[Partition]:
        """A column that stays out of the page can still be what a seeming trend comes from."""
        for name in self.columns.left_out if self.time else ():
            column = read_groups(name, [review.cells.get(name, "") for review in self.reviews])
            is_verdict = set(tones(column.values).values()) >= {"positive", "negative"} or any(
                re.fullmatch(r"yes|no|true|false|[\d.,]+", value, re.I) for value in column.values
            )
            restated: list[Sequence[object]] = [self.columns.stars, self.columns.date.days]
            is_restating = any(len(set(x)) < len(x) and follows_from(column, x) for x in restated)
            if has_few_values(column) and not is_verdict and not is_restating:
                yield Partition(column.places, len(column.values), self.reviews)

    def _measure_stars(self, groups: Partition | None) -> dict[Subject, Estimate]:
        if not self.columns.stars:
            return {}
        pairs = zip(self.reviews, self.columns.stars, strict=True)
        stars = [stars if review.is_read else None for review, stars in pairs]
        # Topics and categories cover the same opinions, so each kind has a regression to itself.
        return {
            **star_effects(self.topics or [], stars, self.opinions, groups),
            **star_effects(self.categories, stars, self.opinions, groups),
        }
