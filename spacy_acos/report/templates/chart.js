// The trend's chart: a dot and an interval for each period, over a time axis.
const during = (state, { first, last }) => ({ ...state, from: first, to: last });

function axisSteps(top) {
  const step = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.25].find(
    (size) => top <= 4 * size,
  );
  return Array.from({ length: Math.ceil(top / step - 1e-9) + 1 }, (_, at) => at * step);
}

function periodColumn(point, state, up) {
  const { name, count, size, share, isComplete, verdict } = point;
  const parts = share
    ? [
        styled(element("span", "interval"), {
          bottom: up(share.low),
          height: up(share.high - share.low),
        }),
        styled(element("span", "dot"), { bottom: up(share.value) }),
      ]
    : [];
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
  const steps = axisSteps(
    Math.max(
      highest(points.map(({ share }) => share)),
      overall,
      step?.here.share ?? 0,
      step?.elsewhere.share ?? 0,
    ),
  );
  const up = (share) => `${(100 * share) / steps.at(-1)}%`;
  const grid = steps.map((share) =>
    styled(element("span", "grid", element("span", "", percent(share))), { bottom: up(share) }),
  );
  const plot =
    points.some(({ share }) => share) &&
    element(
      "div",
      "plot",
      ...grid,
      ...levels(points, step, up),
      ...points.map((point) => periodColumn(point, state, up)),
    );
  const largest = Math.max(...points.map(({ size }) => size));
  const volumes = points.map(({ name, size, isComplete }) =>
    Object.assign(
      styled(element("span", isComplete ? "" : "incomplete"), {
        height: `${(100 * size) / largest}%`,
      }),
      { title: `${name}: ${counted(size, "review")}` },
    ),
  );
  // They count back from the last period, which is the one that is looked for.
  const every = Math.ceil(points.length / 4);
  const labels = points.map(({ name }, at) =>
    element("span", "", (points.length - 1 - at) % every === 0 && element("span", "", name)),
  );
  const node = element(
    "div",
    `chart ${measurePolarity(state)}`,
    plot,
    element("div", "volumes", ...volumes),
    element("div", "axis", ...labels),
  );
  return Object.assign(node, {
    role: "img",
    ariaLabel: `${measureText(state)} over time. The numbers follow.`,
  });
}
