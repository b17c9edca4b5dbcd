// One column's groups, side by side.
const VERDICT_ORDER = { worse: 0, better: 1 };

function groupRows(column, selection, findings) {
  const here = findings?.filter((one) => one.kind === "group" && one.column === column.name);
  const rows = tally(selection, (review) => column.cells[review]);
  for (const one of rows) one.verdict = here?.find(({ value }) => value === one.key)?.verdict;
  // An order by share would make a worst group out of noise.
  const rank = ({ verdict, key, share }) =>
    key === column.blank ? 4 : share ? (VERDICT_ORDER[verdict] ?? 2) : 3;
  return rows.sort(
    (a, b) => rank(a) - rank(b) || (rows.length > 12 && b.size - a.size) || byName(a.key, b.key),
  );
}

const comparedColumn = (state) =>
  data.groups.find(({ name }) => name === state.by) ??
  data.groups.find(({ key }) => state[key]) ??
  data.groups[0];

function groupsContent(state, selection) {
  const column = comparedColumn(state);
  const findings = column.isCompared ? findingsOn(state, selection) : null;
  const rows = groupRows(column, selection, findings);
  const top = highest(rows.map(({ share }) => share));
  const body = element("tbody");
  const paging = paged(`groups ${state.asked}`, body, rows, 10, (one) => {
    const { key: name, verdict, count, size, share } = one;
    const group = { ...state, [column.key]: name };
    const measure = share
      ? element("div.measure", shareText(share), shareBar(share, top, measurePolarity(state)))
      : element("span.muted", "Too few reviews to compare");
    const heading = [nameLink(group, name), " ", badge(verdict)];
    return row(heading, countsCell(group, count, size), element("td", measure));
  });
  const isCompared = rows.filter(({ share }) => share).length > 1;
  const others = rows.some(({ verdict }) => verdict) ? "any other group" : "any group";
  const verdict = findings
    ? `There is not enough evidence that ${others} differs in this.`
    : NOT_TESTED;
  const isHere = (finding) => finding.kind === "group" && finding.column === column.name;
  const kinds = kindsThatDiffer(state, isHere, "Kinds of complaint that differ");
  const headings = [capitalized(column.name), "Reviews", "Share"];
  return [table(headings, body), paging, isCompared && note(verdict), kinds];
}

function drawGroups(state, selection) {
  const column = comparedColumn(state);
  $("#groups").hidden = !column;
  if (!column) return;
  $("#by").value = column.name;
  fill("#groups h2", `${measureText(state)} by ${column.name}`);
  fill("#groups .content", groupsContent(state, selection));
}
