// The largest complaints and praises, what people ask for, and the table of categories.
const HEADINGS = {
  negative: "Largest complaints",
  positive: "Most praised",
  neutral: "Neutral remarks",
  request: "What people ask for",
};
const MOST_POINTS = 5;

const stateOf = ({ kind, name, polarity }, state) => ({
  ...state,
  [kind]: name,
  sentiment: polarity,
});

function countSubjects(subjects, selection) {
  return subjects
    .map((subject) => ({ subject, count: reviewsOf(subject.members, selection).length }))
    .filter(({ count }) => count)
    .map((entry) => ({ ...entry, share: shareOf(entry.count, selection.base.length) }))
    .sort((a, b) => b.count - a.count);
}

// The first few from different reviews and in different words. Each is a review and its quads.
function quoteList(candidates, state, most) {
  const [seen, found] = [new Set([""]), []];
  for (const [review, chosen] of candidates) {
    if (found.length === most) break;
    if (seen.has(review)) continue;
    const [{ start, end } = { start: 0, end: 0 }] = quotedRanges(review, chosen, state).slice(-1);
    const words = reviews.text[review].slice(start, end).trim().toLowerCase();
    if (seen.has(words)) continue;
    seen.add(review).add(words);
    found.push(element("li", quote(state, review, chosen)));
  }
  return element("ul.quotes", found);
}

function pointList(subject, state, selection, most) {
  const entries = countSubjects(subject.points, selection);
  if (!entries.length) return null;
  const item = (name, point, count) =>
    count &&
    element("li", nameLink({ ...state, point }, name), " ", countLink({ ...state, point }, count));
  const rest = subject.members.filter((quad) => quads.point[quad] === NO_POINT);
  return element(
    "ul.points",
    entries.slice(0, most).map(({ subject: { name }, count }) => item(name, name, count)),
    entries.length > most && element("li", link(state, `${entries.length - most} more`)),
    item("other", NO_POINT, reviewsOf(rest, selection).length),
  );
}

function subjectItem({ subject, count, share }, state, selection, top) {
  const chosen = stateOf(subject, state);
  const isChosen = state[subject.kind] === subject.name;
  const isRequest = subject.polarity === "request";
  const title = link(chosen, { title: "See where and when" }, subject.name);
  const isWhole = !hasAny(state, [...REVIEW_FILTERS, "point", "asked"]);
  const stars = isWhole && subject.stars;
  const facts = joined([reviewsLink(chosen, count), stars], " · ");
  const heading = element("h3", title, subject.isNew && [" ", badge("new")]);
  const members = subject.members.filter((quad) => selection.isChosen[quad]);
  const quoted = members.map((quad) => [quads.review[quad], [quad]]);
  return element(
    "li.subject",
    element("div.subject-head", heading, !isRequest && shareText(share)),
    !isChosen && !isRequest && shareBar(share, top, subject.polarity),
    element("p.facts", facts),
    pointList(subject, chosen, selection, isChosen ? Infinity : MOST_POINTS),
    quoteList(quoted, state, isChosen ? 5 : isRequest ? 3 : 2),
  );
}

// Remarks such as "great app", and opinions in no topic, are a footnote.
function remainder(vague, side) {
  const links = vague.map(({ subject, count }) =>
    element("span", `${subject.name} `, countLink(stateOf(subject, side), count)),
  );
  const loose = { ...side, topic: NO_TOPIC };
  const count = topics.length && !side.topic && select(loose).found.length;
  return [
    links.length && note("Too general to act on: ", joined(links, ", "), "."),
    count && note("With an opinion in no topic: ", reviewsLink(loose, count), "."),
  ];
}

function sideCard(polarity, entries, state, selection, top) {
  const side = { ...state, sentiment: polarity };
  const total = countOutOf("", side, select(side).found.length, selection.base.length);
  const isSpecific = ({ subject }) =>
    !subject.isVague || polarity === "request" || subject.name === state[subject.kind];
  const list = element("ol.subjects");
  const draw = (entry) => subjectItem(entry, state, selection, top);
  const size = polarity === "request" ? 6 : 5;
  const paging = paged(polarity, list, entries.filter(isSpecific), size, draw);
  const heading = state.topic ? SENTIMENTS[polarity] : HEADINGS[polarity];
  const vague = entries.filter((entry) => !isSpecific(entry));
  return element(
    `section.card.side.${polarity}`,
    element("div.card-head", element("h2", heading), total),
    list,
    paging,
    polarity !== "request" && remainder(vague, side),
  );
}

function drawSubjects(state, selection) {
  const [byTopic, byCategory] = [data.topics, data.categories].map((subjects) =>
    countSubjects(subjects, selection),
  );
  const on = (entries, polarity) => entries.filter(({ subject }) => subject.polarity === polarity);
  const isNeutral =
    data.categories.length && data.categories.every((s) => s.polarity === "neutral");
  const usual = isNeutral ? ["neutral"] : ["negative", "positive"];
  const sides = state.sentiment ? SIDES.filter((side) => side === state.sentiment) : usual;
  const lists = sides.map((side) => on(on(byTopic, side).length ? byTopic : byCategory, side));
  const specific = lists.flat().filter(({ subject }) => !subject.isVague || state[subject.kind]);
  const top = highest(specific.map((entry) => entry.share));
  const cards = sides.map((side, at) => sideCard(side, lists[at], state, selection, top));
  fill("#subjects", cards);
  // Their last group is the rest, however large it is.
  const requests = on(byTopic, "request").sort((a, b) => a.subject.isVague - b.subject.isVague);
  fill("#requests", requests.length && sideCard("request", requests, state, selection, top));
  drawCategories(byCategory, state);
}

function drawCategories(entries, state) {
  const entryOf = (name, polarity) =>
    entries.find(({ subject }) => subject.name === name && subject.polarity === polarity);
  const sides = SIDES.filter((p) => entries.some(({ subject }) => subject.polarity === p));
  const complaints = (name) => entryOf(name, "negative")?.count ?? 0;
  const names = [...new Set(entries.map(({ subject }) => subject.name))];
  names.sort((a, b) => complaints(b) - complaints(a));
  const top = highest(entries.map((entry) => entry.share));
  const cell = (entry, polarity) => {
    if (!entry) return element(`td.${polarity}.muted`, "–");
    const count = reviewsLink(stateOf(entry.subject, state), entry.count);
    const share = polarity === "neutral" && sides.length > 1 ? null : entry.share;
    const measure = element("div.measure", shareText(share), count, shareBar(share, top, polarity));
    return element(`td.${polarity}`, measure);
  };
  const body = element("tbody");
  const paging = paged("categories", body, names, 10, (name) => {
    const cells = sides.map((polarity) => cell(entryOf(name, polarity), polarity));
    return row(nameLink({ ...state, category: name }, name), cells);
  });
  const head = element("div.card-head", element("h2", "By category"));
  const headings = sides.map((side) => (side === "neutral" ? "Neutral" : SENTIMENTS[side]));
  fill("#categories", head, table(["Category", ...headings], body), paging);
  $("#categories").hidden = !names.length;
}
