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
  const listed = (describe) => (review) => {
    const chosen = hasAny(state, OPINION_FILTERS)
      ? chosenQuads(review, selection)
      : quadsOf(review);
    const described = placeQuads(review, chosen).map((one) => describe(one, reviews.text[review]));
    return [...new Set(present(described))].join("; ");
  };
  const words = (polarity) =>
    listed(({ quad, aspect, opinion, referent, sent }, text) => {
      const ranges = present([aspect || referent, opinion || (!aspect && sent)]);
      const said = ranges.map(({ start, end }) => text.slice(start, end)).join(": ");
      return polarityOf(quad) === polarity && said;
    });
  const kept = data.kept.filter(({ name }) => !data.groups.some((column) => column.name === name));
  return present([
    reviews.id.length
      ? ["id", (review) => reviews.id[review]]
      : ["number", (review) => reviews.number[review]],
    data.unit && ["date", (review) => reviews.date[review]],
    reviews.stars.length && ["stars", (review) => reviews.stars[review]],
    ...data.groups.map(({ name, values, places }) => [name, (review) => values[places[review]]]),
    ...kept.map(({ name, cells }) => [name, (review) => cells[review]]),
    ["review", (review) => reviews.text[review]],
    ...data.asked.map(({ name, answers }) => [
      `asked: ${name}`,
      (review) => answers.get(review)?.verdict,
    ]),
    topics.length && ["topics", listed(({ quad }) => quads.topic[quad])],
    ["categories", listed(({ quad }) => data.categoryNames[quads.category[quad]])],
    ...data.polarities.map((polarity) => [SENTIMENTS[polarity].toLowerCase(), words(polarity)]),
    filters && ["filters", () => filters],
    findings.length && ["finding", () => findings.join(" ")],
  ]);
}

function saveCsv() {
  const state = readState();
  const selection = select(state);
  const columns = csvColumns(state, selection);
  const rows = ordered(state, selection).map((review) =>
    columns.map(([, valueOf]) => valueOf(review)),
  );
  const lines = [columns.map(([name]) => name), ...rows].map(
    (cells) => `${cells.map(csvCell).join(",")}\r\n`,
  );
  const words = filterTexts(state)
    .join(" ")
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["view"];
  // Without the byte order mark, Excel reads UTF-8 as its local code page.
  download(`report-${words.join("-").slice(0, 80)}.csv`, ["\ufeff", ...lines], "text/csv");
}
