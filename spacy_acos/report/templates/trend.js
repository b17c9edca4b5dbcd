// The share of reviews over time.
const UNITS = Object.keys(data.periods);

// A period that the date filters cut short is incomplete too.
function periodsIn(unit, { from, to }) {
  return data.periods[unit]
    .filter(({ first, last }) => (!from || last >= from) && (!to || first <= to))
    .map((period) => {
      const first = from > period.first ? from : period.first;
      const last = to && to < period.last ? to : period.last;
      return { ...period, first, last, isComplete: period.isComplete && first === period.first && last === period.last };
    });
}

// A filtered view gets the finest unit that has few periods and enough reviews in each.
function unitFor(state, size) {
  if (UNITS.includes(state.per)) return state.per;
  if (!hasAny(state, REVIEW_FILTERS)) return data.unit;
  const count = (unit) => periodsIn(unit, state).length;
  const fitting = UNITS.filter((unit) => count(unit) <= data.mostPeriods);
  const coarser = (chosen, unit) => (size < data.leastReviews * count(chosen) && count(unit) >= 3 ? unit : chosen);
  return fitting.length ? fitting.reduce(coarser) : data.unit;
}

function countPeriods(periods, selection) {
  const days = tally(selection, (review) => reviews.date[review]);
  const totals = periods.map((period) => ({ ...period, count: 0, size: 0 }));
  let at = 0;
  for (const day of present([...days.keys()]).sort()) {
    while (day > totals[at].last) at++;
    totals[at].count += days.get(day).count;
    totals[at].size += days.get(day).size;
  }
  const points = totals.map((period) => ({ ...period, share: shareOf(period.count, period.size) }));
  return { points, undated: days.get(null)?.size ?? 0 };
}

const during = (state, { first, last }) => ({ ...state, from: first, to: last });

function axisSteps(top) {
  const step = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25].find((size) => top <= 4 * size);
  return Array.from({ length: Math.ceil(top / step - 1e-9) + 1 }, (_, at) => at * step);
}

function periodColumn(point, state, up) {
  const { name, count, size, share, isComplete, verdict } = point;
  const parts = share ? [
    styled(element("span", "interval"), { bottom: up(share.low), height: up(share.high - share.low) }),
    styled(element("span", "dot"), { bottom: up(share.value) }),
  ] : [];
  const className = present(["period", !isComplete && "incomplete", verdict]).join(" ");
  const list = asList(during(measureOf(state), point));
  const column = count ? link(list, className, ...parts) : element("span", className, ...parts);
  const figure = share ? `${percent(share.value)} ${intervalText(share)}` : "too few for a share";
  const title = `${name}${isComplete ? "" : ", incomplete"}: ${number(count)} of ${counted(size, "review")}, ${figure}`;
  // The table under the chart has the same links, for the keyboard.
  return Object.assign(column, { title, tabIndex: -1 });
}

// Lines join no dots, which would draw a trend from noise. They show the level, or a tested step.
function levels(points, step, up) {
  const line = (share, start, end) => {
    const along = (at) => `${(100 * at) / points.length}%`;
    const node = element("span", step ? "level step" : "level");
    return styled(node, { bottom: up(share), left: along(start), width: along(end - start) });
  };
  if (step) {
    const at = points.findIndex(({ last }) => last >= step.first);
    return [line(step.elsewhere.share, 0, at), line(step.here.share, at, points.length)];
  }
  const sum = (field) => points.reduce((total, point) => total + point[field], 0);
  return [line(sum("count") / sum("size"), 0, points.length)];
}

function chart(points, state, step) {
  const overall = points.reduce((a, b) => a + b.count, 0) / points.reduce((a, b) => a + b.size, 0);
  const steps = axisSteps(Math.max(highest(points.map(({ share }) => share)), overall, step?.here.share ?? 0));
  const up = (share) => `${(100 * share) / steps.at(-1)}%`;
  const grid = steps.map((share) => styled(element("span", "grid", element("span", "", percent(share))), { bottom: up(share) }));
  const plot = points.some(({ share }) => share) &&
    element("div", "plot", ...grid, ...levels(points, step, up), ...points.map((point) => periodColumn(point, state, up)));
  const largest = Math.max(...points.map(({ size }) => size));
  const volumes = points.map(({ name, size, isComplete }) => Object.assign(
    styled(element("span", isComplete ? "" : "incomplete"), { height: `${(100 * size) / largest}%` }),
    { title: `${name}: ${counted(size, "review")}` }));
  const every = Math.ceil(points.length / 4);
  const labels = points.map(({ name }, at) => element("span", "", at % every === 0 && element("span", "", name)));
  const node = element("div", `chart ${measurePolarity(state)}`, plot, element("div", "volumes", ...volumes), element("div", "axis", ...labels));
  return Object.assign(node, { role: "img", ariaLabel: `${measureText(state)} over time. The numbers follow.` });
}

function trendTable(points, state, unit) {
  const rows = points.map((point) => row(
    element("span", "", point.name, !point.isComplete && " (incomplete)", " ", point.verdict && badge(point.verdict)),
    element("td", "counts", countLink(during(measureOf(state), point), point.count), " of ", countLink(during(baseOf(state), point), point.size)),
    element("td", "", shareText(point.share) ?? element("span", "muted", "Too few reviews")),
  ));
  const numbers = table([unit === "week" ? "Week of" : capitalized(unit), "Reviews", "Share"], element("tbody", "", ...rows));
  const details = element("details", "", element("summary", "", "Show the numbers"), numbers);
  return Object.assign(details, { open: $("#trend details")?.open ?? !points.some(({ share }) => share) });
}

function trendNotes(points, findings, unit, undated) {
  const incomplete = points.filter(({ isComplete }) => !isComplete).map(({ name }) => name);
  const isCompared = points.filter(({ share }) => share).length > 1;
  const verdicts = findings?.map((finding) => element("p", "verdict", badge(finding.verdict), ` ${finding.place}. ${finding.text}`));
  const quiet = findings ? "This changes by no more than chance would explain." : NOT_TESTED;
  const remarks = [
    !findings?.length && isCompared && quiet,
    `Grey bars show how many reviews each ${unit} has.`,
    points.some(({ share }) => !share) && `With under ${data.leastReviews}, it has no dot.`,
    incomplete.length && `Hatched, as incomplete: ${incomplete.join(" and ")}.`,
    undated && `Left out, with no date: ${counted(undated, "review")}.`,
  ];
  return [...(verdicts ?? []), note(present(remarks).join(" "))];
}

function drawTrend(state, selection) {
  $("#trend").hidden = !data.unit;
  if (!data.unit) return;
  const unit = ($("#per").value = unitFor(state, selection.base.length));
  fill("#trend h2", `${measureText(state)} over time`);
  const { points, undated } = countPeriods(periodsIn(unit, state), selection);
  if (!points.some(({ size }) => size)) return fill("#trend .content", note("None of these reviews has a date."));
  const tested = unit === data.unit ? findingsOn(state, selection) : null;
  const findings = tested?.filter(({ kind }) => kind !== "group");
  for (const point of points) {
    point.verdict = findings?.find(({ kind, first }) => kind === "period" && first === point.first)?.verdict;
  }
  const step = findings?.find(({ kind }) => kind === "trend");
  const notes = trendNotes(points, findings, unit, undated);
  const kinds = kindsThatDiffer(state, ({ kind }) => kind !== "group", "Kinds of complaint that did change");
  fill("#trend .content", chart(points, state, step), ...notes, kinds, trendTable(points, state, unit));
}

function createTrend() {
  $("#per").append(...options(UNITS));
  $("#per").onchange = () => go({ ...readState(), per: $("#per").value });
}
