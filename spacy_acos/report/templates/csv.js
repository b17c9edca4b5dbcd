// A view's reviews as a table, a row for each.

// A spreadsheet would run text that starts like a formula, so it gets an apostrophe first.
// The pattern is that of tables/writers.py.
const FORMULA = /^'*([\t\r]|[\s\x00-\x1f\x85\u200b-\u200f\u2060]*[=+\-@＝＋－＠])/;

function csvCell(value) {
  if (typeof value === "number") return String(value);
  const text = value ?? "";
  const isFormula = FORMULA.test(text) && !/^-\d+([.,]\d+)?$/.test(text);
  return `"${isFormula ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

function csvColumns(state, selection) {
  const filters = [...partTexts, ...filterTexts(state)].join("; ");
  const findings = findingsBehind(state).map(({ heading, text }) => `${heading}. ${text}`);
  const isFiltered = hasAny(state, OPINION_FILTERS);
  const listed = (describe) => (review) => {
    const chosen = isFiltered ? chosenQuads(review, selection) : quadsOf(review);
    const described = placeQuads(review, chosen).map((one) => describe(one, reviews.text[review]));
    return [...new Set(present(described))].join("; ");
  };
  const words = (polarity) =>
    listed(({ quad, aspect, opinion, referent, sent }, text) => {
      const ranges = present([aspect || referent, opinion || (!aspect && sent)]);
      const said = ranges.map(({ start, end }) => text.slice(start, end)).join(": ");
      return quads.polarity[quad] === polarity && said;
    });
  const verdicts = ({ name, answers }) => [`asked: ${name}`, (at) => answers.get(at)?.verdict];
  const id = reviews.id.length ? "id" : "number";
  return present([
    [id, (review) => reviews[id][review]],
    data.unit && ["date", (review) => reviews.date[review]],
    reviews.stars.length && ["stars", (review) => reviews.stars[review]],
    ...shownColumns.map(({ name, cellOf }) => [name, cellOf]),
    ["review", (review) => reviews.text[review]],
    ...data.asked.map(verdicts),
    topics.length && ["topics", listed(({ quad }) => topicOf(quad))],
    ["categories", listed(({ quad }) => quads.category[quad])],
    ...Object.keys(OPINIONS).map((polarity) => [
      SENTIMENTS[polarity].toLowerCase(),
      words(polarity),
    ]),
    filters && ["filters", () => filters],
    findings.length && ["finding", () => findings.join(" ")],
  ]);
}

function saveCsv() {
  const state = readState();
  const selection = select(state);
  const columns = csvColumns(state, selection);
  const cellsOf = (review) => columns.map(([, valueOf]) => valueOf(review));
  const rows = [columns.map(([name]) => name), ...ordered(state, selection).map(cellsOf)];
  const lines = rows.map((cells) => `${cells.map(csvCell).join(",")}\r\n`);
  const filters = filterTexts(state).join(" ");
  const words = filters.match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["view"];
  // Without the byte order mark, Excel reads UTF-8 as its local code page.
  download(`report-${words.join("-").slice(0, 80)}.csv`, ["\ufeff", ...lines], "text/csv");
}
