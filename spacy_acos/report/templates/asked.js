// A card for each topic that the user asked about.
function askedSide(state, selection, top, isChosen) {
  const { stars } = askedOf(state.asked);
  const { sentiment } = state;
  const count = selection.found.length;
  const share = shareOf(count, selection.base.length);
  const isWhole = !hasAny(state, [...REVIEW_FILTERS, "topic", "category"]);
  const cost = isWhole && stars[sentiment] && starsText(stars[sentiment]);
  const best = (review) => [review, chosenQuads(review, selection).slice(0, 1)];
  return element(
    `div.subject.${sentiment}`,
    element("div.subject-head", element("h3", SENTIMENTS[sentiment]), shareText(share)),
    shareBar(share, top, sentiment),
    element("p.facts", joined([reviewsLink(state, count), cost], " · ")),
    quoteList(ordered(state, selection).map(best), state, isChosen ? 5 : 3),
  );
}

// Where it is the chosen topic, the page's own groups and trend are about it.
function askedPlaces(state) {
  const selection = select(measureOf(state));
  const column = comparedColumn(state);
  const findings = findingsOn(state, selection)?.filter(({ kind }) => kind === "group") ?? [];
  const part = (className, heading, ...content) =>
    element(
      `div.${className}`,
      element("h3", `${SENTIMENTS[measureOf(state).sentiment]} ${heading}`),
      content,
    );
  return element(
    "div.pair.places",
    column &&
      part(
        "groups",
        `by ${column.name}`,
        groupsContent(state, selection),
        findings.map(verdictLine),
      ),
    data.unit && part("trend", "over time", trendContent(state, selection)),
  );
}

function askedCard(state, isChosen) {
  const mentions = select({ ...state, sentiment: "" });
  const title = element(
    "h2",
    link(state, { title: "Show only this topic" }, element("bdi", state.asked)),
  );
  const total = countOutOf(
    "Mentioned in ",
    { ...state, sentiment: "" },
    mentions.found.length,
    mentions.base.length,
  );
  const head = element("div.card-head", title, total);
  if (!mentions.found.length) return element("section.card.asked", head);
  const sides = (state.sentiment ? [state.sentiment] : ["negative", "positive"]).map(
    (sentiment) => ({ ...state, sentiment }),
  );
  const selections = sides.map(select);
  const top = highest(selections.map(({ found, base }) => shareOf(found.length, base.length)));
  const neutral = { ...state, sentiment: "neutral" };
  const neutrals = !state.sentiment && select(neutral).found.length;
  return element(
    "section.card.asked",
    head,
    element(
      "div.pair",
      sides.map((side, at) => askedSide(side, selections[at], top, isChosen)),
    ),
    neutrals && note("Neither a complaint nor praise: ", reviewsLink(neutral, neutrals), "."),
    !isChosen && askedPlaces(state),
  );
}

// Inside a topic or a category, the page is about that instead.
function drawAsked(state) {
  const isShown = ({ name }) =>
    state.asked ? name === state.asked : !hasAny(state, SUBJECT_FILTERS);
  const shown = SIDES.includes(measureOf(state).sentiment) ? data.asked.filter(isShown) : [];
  fill(
    "#asked",
    shown.map(({ name }) => askedCard({ ...state, asked: name }, Boolean(state.asked))),
  );
}
