// The largest complaints and praises, and what people ask for.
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
    .map((subject) => ({ subject, count: countReviews(subject.members, selection) }))
    .filter(({ count }) => count)
    .map((entry) => ({ ...entry, share: shareOf(entry.count, selection.base.length) }))
    .sort((a, b) => b.count - a.count);
}

// The clearest in this view, from different reviews and in different words.
function clearestQuotes(subject, state, { isChosen }, most) {
  const [seen, found] = [new Set([""]), []];
  for (const quad of subject.members) {
    if (found.length === most) break;
    const review = quads.review[quad];
    if (!isChosen[quad] || seen.has(review)) continue;
    const [{ sent }] = placeQuads(review, [quad]);
    const words = reviews.text[review].slice(sent.start, sent.end).trim().toLowerCase();
    if (seen.has(words)) continue;
    seen.add(review).add(words);
    found.push(element("li", "", quote(state, review, [quad])));
  }
  return element("ul", "quotes", ...found);
}

function pointList(subject, state, selection, most) {
  const entries = countSubjects(subject.points, selection);
  const item = (name, point, count) => {
    const label = link({ ...state, point }, "name", name);
    return count && element("li", "", label, " ", countLink({ ...state, point }, count));
  };
  const rest = subject.members.filter((quad) => !quads.point[quad]);
  const more = entries.length - most;
  return (
    entries.length &&
    element(
      "ul",
      "points",
      ...entries.slice(0, most).map(({ subject: { name }, count }) => item(name, name, count)),
      more > 0 && element("li", "", link(state, "", `${more} more`)),
      item("other", NO_POINT, countReviews(rest, selection)),
    )
  );
}

function subjectItem({ subject, count, share }, state, selection, top) {
  const chosen = stateOf(subject, state);
  const isChosen = state[subject.kind] === subject.name;
  const isRequest = subject.polarity === "request";
  const title = Object.assign(link(chosen, "", subject.name), { title: "See where and when" });
  const isWhole = !hasAny(state, [...REVIEW_FILTERS, "point"]);
  const stars = subject.stars && isWhole && starsText(subject.stars);
  const facts = joined([countLink(chosen, count, counted(count, "review")), stars], " · ");
  const heading = element("h3", "", title, subject.isNew && " ", subject.isNew && badge("new"));
  return element(
    "li",
    "subject",
    element("div", "subject-head", heading, !isRequest && shareText(share)),
    !isChosen && !isRequest && shareBar(share, top, subject.polarity),
    element("p", "facts", ...facts),
    pointList(subject, chosen, selection, isChosen ? Infinity : MOST_POINTS),
    clearestQuotes(subject, state, selection, isChosen ? 5 : isRequest ? 3 : 2),
  );
}

// Remarks such as "great app", and opinions in no topic, are a footnote.
function remainder(vague, side) {
  const links = vague.map(({ subject, count }) =>
    element("span", "", `${subject.name} `, countLink(stateOf(subject, side), count)),
  );
  const loose = { ...side, topic: NO_TOPIC };
  const count = topics.length && !side.topic && select(loose).found.length;
  return [
    links.length && note("Too general to act on: ", ...joined(links, ", "), "."),
    count &&
      note("With an opinion in no topic: ", countLink(loose, count, counted(count, "review")), "."),
  ];
}

function sideCard(polarity, entries, state, selection, top) {
  const side = { ...state, sentiment: polarity };
  const count = select(side).found.length;
  const size = selection.base.length;
  const share = shareOf(count, size);
  const total = note(
    countLink(side, count),
    " of ",
    countLink(baseOf(state), size, counted(size, "review")),
    ...(share ? [", ", shareText(share)] : [", too few for a share"]),
  );
  const isSpecific = ({ subject }) =>
    !subject.isVague || polarity === "request" || subject.name === state[subject.kind];
  const list = element("ol", "subjects");
  const draw = (entry) => subjectItem(entry, state, selection, top);
  const paging = paged(
    polarity,
    list,
    entries.filter(isSpecific),
    polarity === "request" ? 6 : 5,
    draw,
  );
  const heading = state.topic ? SENTIMENTS[polarity] : HEADINGS[polarity];
  const vague = entries.filter((entry) => !isSpecific(entry));
  return element(
    "section",
    `card side ${polarity}`,
    element("div", "card-head", element("h2", "", heading), total),
    list,
    paging,
    ...(polarity === "request" ? [] : remainder(vague, side)),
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
  fill("#subjects", ...sides.map((side, at) => sideCard(side, lists[at], state, selection, top)));
  // Their last group is the rest, however large it is.
  const requests = on(byTopic, "request").sort((a, b) => a.subject.isVague - b.subject.isVague);
  fill("#requests", requests.length && sideCard("request", requests, state, selection, top));
  drawCategories(byCategory, state);
}
