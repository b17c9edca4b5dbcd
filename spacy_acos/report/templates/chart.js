// The trend's chart: a dot and an interval for each period, over a time axis.
const during = (state, { first, last }) => ({ ...state, from: first, to: last });
const sumOf = (points, field) => points.reduce((total, point) => total + point[field], 0);

function axisSteps(top) {
  const sizes = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25];
  const step = sizes.find((size) => top <= 4 * size);
  return Array.from({ length: Math.ceil(top / step - 1e-9) + 1 }, (_, at) => at * step);
}

function periodColumn(point, state, up) {
  const { name, count, size, share, is_complete: isComplete, verdict } = point;
  const mark = (kind, style) => element(`span.${kind}`, { style });
  const parts = share && [
    mark("interval", `bottom: ${up(share.low)}; height: ${up(share.high - share.low)}`),
    mark("dot", `bottom: ${up(share.value)}`),
  ];
  const className = present(["period", !isComplete && "incomplete", verdict]).join(" ");
  const figure = share ? `${percent(share.value)} ${intervalText(share)}` : "too few for a share";
  const title = `${name}${isComplete ? "" : ", incomplete"}: ${number(count)} of ${counted(size, "review")}, ${figure}`;
  // The table under the chart has the same links, for the keyboard.
  const content = [{ className, title, tabIndex: -1 }, parts];
  return count ? link(asList(during(measureOf(state), point)), content) : element("span", content);
}

// Lines join no dots, which would draw a trend from noise. They show the level, or a tested step.
function levels(points, step) {
  if (!step) return [{ share: sumOf(points, "count") / sumOf(points, "size"), start: 0, end: 1 }];
  const since = points.findIndex(({ last }) => last >= step.first) / points.length;
  return [
    { share: step.elsewhere.share, start: 0, end: since },
    { share: step.here.share, start: since, end: 1 },
  ];
}

function plot(points, state, step) {
  const lines = levels(points, step);
  const shares = [...points.map(({ share }) => share), ...lines.map((x) => ({ high: x.share }))];
  const steps = axisSteps(highest(shares));
  const up = (share) => `${(100 * share) / steps.at(-1)}%`;
  const grid = (share) =>
    element("span.grid", { style: `bottom: ${up(share)}` }, element("span", percent(share)));
  const level = ({ share, start, end }) => {
    const style = `bottom: ${up(share)}; left: ${100 * start}%; width: ${100 * (end - start)}%`;
    return element(step ? "span.level.step" : "span.level", { style });
  };
  const columns = points.map((point) => periodColumn(point, state, up));
  return element("div.plot", steps.map(grid), lines.map(level), columns);
}

function chart(points, state, step) {
  const largest = Math.max(...points.map(({ size }) => size));
  const volumes = points.map(({ name, size, is_complete: isComplete }) =>
    element(isComplete ? "span" : "span.incomplete", {
      style: `height: ${(100 * size) / largest}%`,
      title: `${name}: ${counted(size, "review")}`,
    }),
  );
  // They count back from the last period, which is the one that is looked for.
  const every = Math.ceil(points.length / 4);
  const labels = points.map(({ name }, at) =>
    element("span", (points.length - 1 - at) % every === 0 && element("span", name)),
  );
  return element(
    `div.chart.${measurePolarity(state)}`,
    { role: "img", ariaLabel: `${measureText(state)} over time. The numbers follow.` },
    points.some(({ share }) => share) && plot(points, state, step),
    element("div.volumes", volumes),
    element("div.axis", labels),
  );
}
