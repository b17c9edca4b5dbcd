// The differences that stood the tests. They were made on the whole file, and not in this page.
const subjectOf = ({ asked, theme, point, category }) => ({
  asked: asked ?? "",
  topic: theme ?? "",
  point: point ?? "",
  category: category ?? "",
});
const isAbout = (finding, state) =>
  measureOf(state).sentiment === "negative" &&
  Object.entries(subjectOf(finding)).every(([key, name]) => state[key] === name);
const isWorseNow = (finding) => finding.is_current && finding.verdict === "worse";
const placeOfFinding = ({ kind, column, value, first, last }) =>
  kind === "group" ? { [`in.${column}`]: value } : { from: first, to: last ?? "" };

// The findings on what a view measures, or null where that was not tested.
function findingsOn(state, selection) {
  if (hasAny(state, REVIEW_FILTERS) || filtersOn(state, SUBJECT_FILTERS).length > 1) return null;
  if (measureOf(state).sentiment !== "negative" || state.point === NO_POINT) return null;
  const [name, all] = state.topic ? [state.topic, topics] : [state.category, data.categories];
  const subject = all.find((one) => one.name === name && one.polarity === "negative");
  if (name && (!subject || subject.isVague)) return null;
  if (selection.found.length < data.leastReviews) return null;
  // A point that is all of its topic was tested as the topic.
  const topic = { ...state, point: "", sentiment: "negative" };
  const isAll = state.point && select(topic).found.length === selection.found.length;
  return data.findings.filter((finding) => isAbout(finding, isAll ? topic : state));
}

// Those that a view bears on, so that a link or an export keeps its finding.
function findingsIn(state) {
  if (measureOf(state).sentiment !== "negative") return [];
  const isSubjectChosen = hasAny(state, SUBJECT_FILTERS);
  return data.findings.filter((finding) => {
    const place = placeOfFinding(finding);
    const isHere = REVIEW_FILTERS.every((key) => state[key] === (place[key] ?? ""));
    const whole = state.point ? finding : { ...finding, point: null };
    return (
      (!hasAny(state, REVIEW_FILTERS) || isHere) && (!isSubjectChosen || isAbout(whole, state))
    );
  });
}

function measureText(state) {
  const { asked, topic, point, category, sentiment } = measureOf(state);
  if (sentiment === "none") return "Reviews with no opinion";
  const name = present([asked, topic, point, category]).join(": ");
  const kind = filterText("sentiment", sentiment);
  return name ? `${kind} about “${isolated(name)}”` : kind;
}

const measurePolarity = (state) => SIDES.find((p) => p === measureOf(state).sentiment) ?? "neutral";

const badge = (verdict) => verdict && element(`span.badge.${verdict}`, capitalized(verdict));
const verdictLine = ({ verdict, place, text }) =>
  element("p.verdict", badge(verdict), isolated(` ${place}. ${text}`));
const NOT_TESTED = "This view was not tested, so a difference in it may be chance.";

// All complaints together may be steady while one kind is not, so those kinds are offered.
function kindsThatDiffer(state, isRelevant, lead) {
  const isWhole = !hasAny(state, [...REVIEW_FILTERS, ...SUBJECT_FILTERS]);
  if (!isWhole || measureOf(state).sentiment !== "negative") return null;
  const links = new Map();
  for (const subject of data.findings.filter(isRelevant).map(subjectOf)) {
    const name = present(Object.values(subject)).join(": ");
    if (name && !links.has(name))
      links.set(name, link({ ...state, ...subject, sentiment: "negative" }, isolated(name)));
  }
  const shown = [...links.values()].slice(0, 4);
  const end = links.size > shown.length ? " and others." : ".";
  return links.size && note(`${lead}: `, joined(shown, ", "), end);
}

function findingLine(finding) {
  const state = { ...subjectOf(finding), sentiment: "negative", ...placeOfFinding(finding) };
  const count = finding.here.reviews;
  const read = count && reviewsLink(state, count);
  return element("li", isolated(finding.text), " ", read);
}

function findingCard(findings) {
  const [{ verdict, heading }] = findings;
  const lines = (some) => element("ul", some.map(findingLine));
  const rest = findings.slice(2);
  const more =
    rest.length && element("details", element("summary", `${rest.length} more`), lines(rest));
  const title = element("h2", badge(verdict), " ", isolated(heading));
  return element(`article.card.finding.${verdict}`, title, lines(findings.slice(0, 2)), more);
}

const byPlace = (findings) => [...Map.groupBy(findings, (f) => `${f.verdict} ${f.place}`).values()];

// A list of reviews has only the finding that it is the evidence for.
const findingsBehind = (state) =>
  hasAny(state, REVIEW_FILTERS) ? findingsIn(state).filter((one) => isAbout(one, state)) : [];

function drawFindings(state, isList) {
  const isFiltered = hasAny(state, FILTERS);
  const findings = isList
    ? findingsBehind(state)
    : findingsIn(state).filter((finding) => isFiltered || !isWorseNow(finding));
  const list = element("div.cards");
  const paging = paged("findings", list, byPlace(findings), 3, findingCard);
  const isQuiet = !data.findings.length && !isFiltered && !isList && data.groups.length;
  const why = () =>
    findingsOn(state, select(measureOf(state)))
      ? "There is not enough evidence that any group differs in its complaints."
      : "There are too few complaints to compare groups or periods.";
  const quiet = isQuiet && element("p.card.quiet", why());
  fill("#findings", quiet, list, paging);
  $("#findings").hidden = !quiet && !findings.length;
}
