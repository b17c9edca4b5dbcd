// The share of reviews over time.
const UNITS = Object.keys(data.periods);

// A period that the date filters cut short is incomplete too.
function periodsIn(unit, { from, to }) {
  return data.periods[unit]
    .filter(({ first, last }) => (!from || last >= from) && (!to || first <= to))
    .map((period) => {
      const first = from > period.first ? from : period.first;
      const last = to && to < period.last ? to : period.last;
      const isWhole = first === period.first && last === period.last;
      return { ...period, first, last, is_complete: period.is_complete && isWhole };
    });
}

// A filtered view gets the finest unit that has few periods and enough reviews in each.
function unitFor(state, size) {
  if (UNITS.includes(state.per)) return state.per;
  if (!hasAny(state, REVIEW_FILTERS)) return data.unit;
  const count = (unit) => periodsIn(unit, state).length;
  const fitting = UNITS.filter((unit) => count(unit) <= data.mostPeriods);
  const coarser = (chosen, unit) =>
    size < data.leastReviews * count(chosen) && count(unit) >= 3 ? unit : chosen;
  return fitting.length ? fitting.reduce(coarser) : data.unit;
}

function countPeriods(periods, selection) {
  const days = tally(selection, (review) => reviews.date[review]);
  const points = periods.map((period) => {
    const within = days.filter(({ key }) => key && key >= period.first && key <= period.last);
    const [count, size] = [sumOf(within, "count"), sumOf(within, "size")];
    return { ...period, count, size, share: shareOf(count, size) };
  });
  return { points, undated: days.find(({ key }) => !key)?.size };
}

function trendTable(points, state, unit) {
  const rows = points.map((point) =>
    row(
      [point.name, !point.is_complete && " (incomplete)", " ", badge(point.verdict)],
      countsCell(during(state, point), point.count, point.size),
      element("td", shareText(point.share) ?? element("span.muted", "Too few reviews")),
    ),
  );
  const headings = [unit === "week" ? "Week of" : capitalized(unit), "Reviews", "Share"];
  const open = $("#trend details")?.open ?? !points.some(({ share }) => share);
  const numbers = table(headings, element("tbody", rows));
  return element("details", { open }, element("summary", "Show the numbers"), numbers);
}

function trendNotes(points, findings, unit, undated) {
  const incomplete = namesOf(points.filter((point) => !point.is_complete));
  const isCompared = points.filter(({ share }) => share).length > 1;
  const quiet = findings ? "There is not enough evidence of a change." : NOT_TESTED;
  const remarks = [
    !findings?.length && isCompared && quiet,
    points.some(({ share }) => share) &&
      (findings?.some(({ kind }) => kind === "trend")
        ? "The solid lines are the shares before and since."
        : "The dashed line is the share over the whole time."),
    `Grey bars show how many reviews each ${unit} has.`,
    points.some(({ share }) => !share) && `With under ${data.leastReviews}, it has no dot.`,
    incomplete.length && `Hatched, as incomplete: ${incomplete.join(" and ")}.`,
    undated && `Left out, with no date: ${counted(undated, "review")}.`,
  ];
  return [findings?.map(verdictLine), note(present(remarks).join(" "))];
}

function trendContent(state, selection) {
  const unit = unitFor(state, selection.base.length);
  const { points, undated } = countPeriods(periodsIn(unit, state), selection);
  if (!points.some(({ size }) => size)) return note("None of these reviews has a date.");
  const tested = unit === data.unit ? findingsOn(state, selection) : null;
  const findings = tested?.filter(({ kind }) => kind !== "group");
  const spikes = findings?.filter(({ kind }) => kind === "period");
  for (const point of points)
    point.verdict = spikes?.find(({ first }) => first === point.first)?.verdict;
  const step = findings?.find(({ kind }) => kind === "trend");
  return [
    chart(points, state, step),
    trendNotes(points, findings, unit, undated),
    kindsThatDiffer(state, ({ kind }) => kind !== "group", "Kinds of complaint that did change"),
    trendTable(points, state, unit),
  ];
}

function drawTrend(state, selection) {
  $("#trend").hidden = !data.unit;
  if (!data.unit) return;
  $("#per").value = unitFor(state, selection.base.length);
  fill("#trend h2", `${measureText(state)} over time`);
  fill("#trend .content", trendContent(state, selection));
}
