// The largest complaints and praises.
const HEADINGS = {
  negative: "Largest complaints",
  positive: "Most praised",
  neutral: "Neutral remarks",
};

function stateOf(subject, state) {
  const { kind, name, polarity } = subject;
  return kind === "theme"
    ? { ...state, theme: name }
    : { ...state, category: name, sentiment: polarity };
}

function countSubjects(subjects, selection) {
  return subjects
    .map((subject) => ({ subject, count: countReviews(subject.members, selection) }))
    .filter(({ count }) => count)
    .map((entry) => ({ ...entry, share: shareOf(entry.count, selection.base.length) }))
    .sort((a, b) => b.count - a.count);
}

// The most typical in this view, from different reviews and in different words.
function typicalQuotes(subject, state, { isChosen }, most) {
  const [seen, found] = [new Set(), []];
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

function subjectItem({ subject, count, share }, state, selection, top) {
  const chosen = stateOf(subject, state);
  const isChosen = hrefOf(chosen) === hrefOf(state);
  const name = capitalized(subject.name);
  const title = isChosen
    ? name
    : Object.assign(link(chosen, "", name), { title: "See where and when" });
  const stars = subject.stars && !hasAny(state, REVIEW_FILTERS) && starsText(subject.stars);
  const facts = joined([countLink(chosen, count, counted(count, "review")), stars], " · ");
  return element(
    "li",
    "subject",
    element("div", "subject-head", element("h3", "", title), shareText(share)),
    !isChosen && shareBar(share, top, subject.polarity),
    element("p", "facts", ...facts),
    typicalQuotes(subject, state, selection, isChosen ? 3 : 2),
  );
}

// Remarks such as "great app", and opinions in no theme, are a footnote.
function remainder(vague, side) {
  const links = vague
    .slice(0, 4)
    .map(({ subject, count }) =>
      element("span", "", `“${subject.name}” `, countLink(stateOf(subject, side), count)),
    );
  const loose = { ...side, theme: NO_THEME };
  const count = data.themes.length && !side.theme && select(loose).found.length;
  return [
    links.length &&
      note(
        "Too general to act on: ",
        ...joined(links, ", "),
        vague.length > 4 ? " and others." : ".",
      ),
    count &&
      note("Points that fit no theme: ", countLink(loose, count, counted(count, "review")), "."),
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
  const isSpecific = ({ subject }) => !subject.isVague || subject.name === state[subject.kind];
  const list = element("ol", "subjects");
  const draw = (entry) => subjectItem(entry, state, selection, top);
  const paging = paged(polarity, list, entries.filter(isSpecific), 4, draw);
  const heading = themeNamed(state.theme) ? "Theme" : HEADINGS[polarity];
  return element(
    "section",
    `card side ${polarity}`,
    element("div", "card-head", element("h2", "", heading), total),
    list,
    paging,
    ...remainder(
      entries.filter((entry) => !isSpecific(entry)),
      side,
    ),
  );
}

function drawSubjects(state, selection) {
  const only = themeNamed(state.theme)?.polarity ?? state.sentiment;
  const themes = countSubjects(data.themes, selection);
  const categories = countSubjects(data.categories, selection);
  const isNeutral =
    !quads.polarity.some((place) => data.polarities[place] !== "neutral") && quads.review.length;
  const sides = only
    ? data.polarities.filter((p) => p === only)
    : isNeutral
      ? ["neutral"]
      : ["negative", "positive"];
  const lists = sides.map((polarity) => {
    const [ofThemes, ofCategories] = [themes, categories].map((entries) =>
      entries.filter(({ subject }) => subject.polarity === polarity),
    );
    return ofThemes.length ? ofThemes : ofCategories;
  });
  const top = highest(
    lists
      .flat()
      .filter(({ subject }) => !subject.isVague || state[subject.kind])
      .map((entry) => entry.share),
  );
  fill(
    "#subjects",
    ...sides.map((polarity, at) => sideCard(polarity, lists[at], state, selection, top)),
  );
  drawCategories(categories, state);
}
