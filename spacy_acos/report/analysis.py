"""Everything that a report knows, worked out once for the page, the terminal and the JSON."""

import re
import warnings
from collections.abc import Iterator, Sequence

from ..doc.display.tone import tones
from ..errors import AcosWarning
from ..topics.encoder import EncoderUnavailable
from ..topics.topic_file import Topic
from .asked import ask
from .columns import choose_columns
from .findings import find
from .groups import GroupColumn, follows_from, has_few_values, read_groups
from .periods import Period, choose_unit, places_in, split_time
from .reviews import Options, Review
from .star_effects import star_effects
from .statistics import LEAST_REVIEWS, Estimate, Partition
from .subjects import REQUEST, Opinions, Subject, category_subjects, whole_subject
from .topics import topics_of, ungrouped

# Two people can both write "Great!". A text of this length twice is one review that was copied.
_LONG_TEXT = 100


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
        self._is_read = [review.is_read for review in reviews]
        self.read_count = sum(self._is_read)
        self.columns = choose_columns(
            [review.cells for review in reviews], options if reviews else Options()
        )
        self.notices: list[str] = []
        notices = [*self.columns.notices]
        long_texts = [review.text for review in reviews if len(review.text) >= _LONG_TEXT]
        if repeats := len(long_texts) - len(set(long_texts)):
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
        self.asked = ask(options.questions, reviews, self.opinions)

        self.groups = {column.name: self._partition(column) for column in self.columns.groups}
        self.days = [day for day in self.columns.date.days if day]
        self.unit = choose_unit(self.days, LEAST_REVIEWS) if self.days else None
        self.periods: list[Period] = split_time(self.days, self.unit) if self.unit else []
        self.time = None
        if self.periods:
            places = places_in(self.periods, self.columns.date.days)
            self.time = Partition(places, len(self.periods), self._is_read)

        compared = {c.name: self.groups[c.name] for c in self.columns.groups if c.is_compared}
        topics: list[Subject] = self.topics or []
        # A point that is all of its topic would be the same test again.
        points = [
            point
            for topic in topics
            for point in topic.points
            if not topic.is_vague and len(point.reviews) < len(topic.reviews)
        ]
        asked = [topic.sides["negative"] for topic in self.asked]
        subjects = [self.complaints, *asked, *topics, *points, *self.categories]
        self.findings = find(subjects, compared, self.time, list(self._unshown_groups()))
        self.star_effects = self._measure_stars(next(iter(compared.values()), None))

    def _partition(self, column: GroupColumn) -> Partition:
        return Partition(column.places, len(column.values), self._is_read)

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
                yield self._partition(column)

    def _measure_stars(self, groups: Partition | None) -> dict[Subject, Estimate]:
        if not self.columns.stars:
            return {}
        pairs = zip(self.reviews, self.columns.stars, strict=True)
        stars = [stars if review.is_read else None for review, stars in pairs]
        # These cover the same opinions, so each has a regression to itself.
        vague = [category for category in self.categories if category.is_vague]
        asked = ([*topic.sides.values(), *vague] for topic in self.asked)
        effects: dict[Subject, Estimate] = {}
        for subjects in (self.topics or [], self.categories, *asked):
            effects |= star_effects(subjects, stars, self.opinions, groups)
        return effects
