// Topics by group. Where one group is chosen, it stands beside the rest.
function matrixColumns(column, state) {
  const chosen = state[column.key];
  const keyOf = (review) => (!chosen || column.cells[review] === chosen) && column.cells[review];
  const selection = select({ ...state, [column.key]: "" });
  const columns = tally(selection, keyOf).map((one) => ({ ...one, name: one.key || "The rest" }));
  columns.sort((a, b) => !a.key - !b.key || b.size - a.size);
  return { columns, keyOf, selection };
}

function matrixRow(subject, columns, keyOf, selection) {
  const found = reviewsOf(subject.members, selection);
  const groups = Map.groupBy(found, keyOf);
  const cells = columns.map(({ key, size }) => {
    const count = groups.get(key)?.length ?? 0;
    return { count, share: shareOf(count, size)?.value };
  });
  return { subject, cells, total: found.length };
}

function matrixCell({ count, share }, { key, name, size }, state, top, verdict) {
  const text = share === undefined ? `${count}/${size}` : percent(share);
  const title = `${name}: ${number(count)} of ${counted(size, "review")}`;
  const figure = count && key ? link(asList(state), text) : text;
  const style = `--heat: ${Math.round((55 * (share ?? 0)) / top)}%`;
  return element("td", { title, style }, figure, verdict && [" ", badge(verdict)]);
}

function drawMatrix(state) {
  const column = comparedColumn(state);
  const measure = measureOf(state);
  const subjects = (topics.length ? topics : data.categories).filter(
    ({ polarity, isVague }) => polarity === measure.sentiment && !isVague,
  );
  const scrolled = $("#matrix .scroller")?.scrollLeft;
  $("#matrix").hidden = true;
  fill("#matrix .content");
  if (!column) return;
  const { columns, keyOf, selection } = matrixColumns(column, measure);
  const rows = subjects
    .map((subject) => matrixRow(subject, columns, keyOf, selection))
    .filter(({ total }) => total);
  if (columns.length < 2 || !rows.length) return;

  // "-" before the name of a column turns its order round.
  const keys = ["name", ...columns.map(({ name }) => `in.${name}`)];
  const sorted = keys.indexOf(state.sort.replace(/^-/, ""));
  const sign = state.sort[0] === "-" ? -1 : 1;
  const value = (entry) => (sorted < 0 ? entry.total : entry.cells[sorted - 1].count);
  const compare = (a, b) => (sorted ? value(b) - value(a) : byName(a.subject.name, b.subject.name));
  rows.sort((a, b) => sign * compare(a, b));
  const noun = topics.length ? "Topic" : "Category";
  const headings = [{ name: noun }, ...columns].map(({ name, size }, at) => {
    const sort = at === sorted && sign > 0 ? `-${keys[at]}` : keys[at];
    const properties = { className: "sorter", id: `sort-${at}` };
    const sorter = link({ ...state, sort }, properties, element("bdi", name));
    const count = size && element("span.muted", counted(size, "review"));
    const order = sign > 0 === at > 0 ? "descending" : "ascending";
    return element("th", { scope: "col", ariaSort: at === sorted ? order : null }, sorter, count);
  });

  const top = rows.reduce((t, { cells }) => Math.max(t, ...cells.map((c) => c.share ?? 0)), 0.001);
  const isTested = !hasAny({ ...state, [column.key]: "" }, REVIEW_FILTERS);
  const body = element("tbody");
  const paging = paged("matrix", body, rows, 10, ({ subject, cells }) => {
    const about = stateOf(subject, state);
    const findings = data.findings.filter(
      (f) => isTested && f.kind === "group" && f.column === column.name && isAbout(f, about),
    );
    const drawn = columns.map((one, at) => {
      const verdict = findings.find((finding) => finding.value === one.name)?.verdict;
      return matrixCell(cells[at], one, { ...about, [column.key]: one.name }, top, verdict);
    });
    return row(nameLink(about, subject.name), drawn);
  });
  const title = `${SENTIMENTS[measure.sentiment]} by ${noun.toLowerCase()} and ${column.name}`;
  const grid = element("table", element("thead", element("tr", headings)), body);
  fill("#matrix h2", title);
  fill("#matrix .content", element(`div.scroller.${measure.sentiment}`, grid), paging);
  $("#matrix").hidden = false;
  $("#matrix .scroller").scrollLeft = scrolled ?? 0;
}
