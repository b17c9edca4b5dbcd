// The differences that stood the tests. They were made on the whole file, and not in this page.
const isSameSubject = (finding, state) =>
  (finding.theme ?? "") === state.theme && (finding.category ?? "") === state.category;

// The findings on what a view measures, or null where that was not tested.
function findingsOn(state, selection) {
  const measure = measureOf(state);
  if (hasAny(state, REVIEW_FILTERS) || (state.theme && state.category)) return null;
  if (!["", "negative"].includes(measure.sentiment) || state.theme === NO_THEME) return null;
  const subject =
    themeNamed(state.theme) ??
    data.categories.find(
      ({ name, polarity }) => name === state.category && polarity === "negative",
    );
  if (subject && (subject.isVague || subject.polarity !== "negative")) return null;
  if (selection.found.length < data.leastReviews) return null;
  return data.findings.filter((finding) => isSameSubject(finding, state));
}

function measureText(state) {
  const { theme, category, sentiment } = measureOf(state);
  if (sentiment === "none") return "Reviews with no opinion";
  if (themeNamed(theme)) return `“${capitalized(theme)}”`;
  const kind = filterText("sentiment", sentiment);
  return category ? `${category}: ${kind.toLowerCase()}` : kind;
}

const measurePolarity = (state) =>
  themeNamed(state.theme)?.polarity ??
  data.polarities.find((p) => p === measureOf(state).sentiment) ??
  "neutral";

const badge = (verdict) => element("span", `badge ${verdict}`, capitalized(verdict));
const NOT_TESTED = "This view was not tested, so a difference in it may be chance.";

// All complaints together may be steady while one kind is not, so those kinds are offered.
function kindsThatDiffer(state, isRelevant, lead) {
  if (
    hasAny(state, [...REVIEW_FILTERS, "theme", "category"]) ||
    measureOf(state).sentiment !== "negative"
  )
    return null;
  const links = new Map();
  for (const { theme, category } of data.findings.filter(isRelevant)) {
    const name = theme ? `“${theme}”` : category;
    if (name) links.set(name, link({ ...state, theme, category }, "", name));
  }
  const shown = [...links.values()].slice(0, 4);
  return (
    links.size &&
    note(`${lead}: `, ...joined(shown, ", "), links.size > shown.length ? " and others." : ".")
  );
}

function findingLine(finding) {
  const { kind, theme, category, column, value, first, last, here } = finding;
  const place = kind === "group" ? { [`in.${column}`]: value } : { from: first, to: last };
  const state = { theme, category, sentiment: theme ? "" : "negative", ...place };
  const read = here.reviews && countLink(state, here.reviews, counted(here.reviews, "review"));
  return element("li", "", finding.text, " ", read);
}

function findingCard(findings) {
  const [{ verdict, heading }] = findings;
  const lines = (some) => element("ul", "", ...some.map(findingLine));
  const rest = findings.slice(2);
  const more =
    rest.length &&
    element("details", "", element("summary", "", `${rest.length} more`), lines(rest));
  const title = element("h2", "", badge(verdict), " ", heading);
  return element("article", `card finding ${verdict}`, title, lines(findings.slice(0, 2)), more);
}

function concerns(finding, state) {
  const isPlaceChosen = data.groups.some((column) => state[column.key]);
  const isHere = finding.kind === "group" && state[`in.${finding.column}`] === finding.value;
  return (
    (!isPlaceChosen || isHere) &&
    (!hasAny(state, ["theme", "category"]) || isSameSubject(finding, state))
  );
}

function drawFindings(state) {
  const isShown =
    !hasAny(state, ["stars", "from", "to", "search"]) &&
    ["", "negative"].includes(state.sentiment) &&
    data.groups.filter((column) => state[column.key]).length < 2;
  const places = new Map();
  for (const finding of data.findings.filter((one) => isShown && concerns(one, state))) {
    const key = `${finding.verdict} ${finding.place}`;
    places.set(key, [...(places.get(key) ?? []), finding]);
  }
  const list = element("div", "cards");
  const paging = paged("findings", list, [...places.values()], 3, findingCard);
  const isQuiet =
    !data.findings.length && !hasAny(state, FILTERS) && (data.groups.length || data.unit);
  const quiet =
    isQuiet &&
    element(
      "p",
      "card quiet",
      findingsOn(state, select(measureOf(state)))
        ? "No group or period differs in its complaints by more than chance would explain."
        : "There are too few complaints to compare groups or periods.",
    );
  fill("#findings", quiet, list, paging);
  $("#findings").hidden = !quiet && !places.size;
}
