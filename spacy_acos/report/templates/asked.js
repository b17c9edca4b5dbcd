// A card for each topic that the user asked about.
function askedSide(state, top, mostQuotes) {
  const { sentiment } = state;
  const selection = select(state);
  const share = shareOf(selection.found.length, selection.base.length);
  const isWhole = !hasAny(state, [...REVIEW_FILTERS, "topic", "category"]);
  const stars = isWhole && askedOf(state.asked).stars[sentiment];
  // Of a review's evidence, the quad in whose sentence its answer is quoted.
  const best = (review) => {
    const [start, end] = askedOf(state.asked).answers.get(review).quote ?? [];
    const chosen = chosenQuads(review, selection);
    const quoted = chosen.filter(
      (quad) => quads.sentStart[quad] < end && quads.sentEnd[quad] > start,
    );
    return [review, [...quoted, ...chosen].slice(0, 1)];
  };
  return element(
    `div.subject.${sentiment}`,
    element("div.subject-head", element("h3", SENTIMENTS[sentiment]), shareText(share)),
    shareBar(share, top, sentiment),
    element("p.facts", joined([reviewsLink(state, selection.found.length), stars], " · ")),
    quoteList(ordered(state, selection).map(best), state, mostQuotes),
  );
}

function askedPlaces(state) {
  const [selection, column] = [select(measureOf(state)), comparedColumn(state)];
  const heading = (how) => element("h3", `${SENTIMENTS[measureOf(state).sentiment]} ${how}`);
  const isElsewhere = (finding) => finding.kind === "group" && finding.column !== column.name;
  const findings = findingsOn(state, selection)?.filter(isElsewhere);
  const groups = column && [heading(`by ${column.name}`), groupsContent(state, selection)];
  return element(
    "div.pair.places",
    groups && element("div.groups", groups, findings?.map(verdictLine)),
    data.unit && element("div.trend", heading("over time"), trendContent(state, selection)),
  );
}

// Where it is the chosen topic, the page's own groups and trend are about it.
function askedCard(state, isChosen) {
  const [mentions, neutral] = ["", "neutral"].map((sentiment) => ({ ...state, sentiment }));
  const { found, base } = select(mentions);
  const title = link(state, { title: "Show only this topic" }, element("bdi", state.asked));
  const total = countOutOf("Mentioned in ", mentions, found.length, base.length);
  const head = element("div.card-head", element("h2", title), total);
  if (!found.length) return element("section.card.asked", head);
  const top = highest([shareOf(found.length, base.length)]);
  const side = (sentiment) => askedSide({ ...state, sentiment }, top, isChosen ? 5 : 3);
  const neutrals = !state.sentiment && select(neutral).found.length;
  return element(
    "section.card.asked",
    head,
    element("div.pair", (state.sentiment ? [state.sentiment] : ["negative", "positive"]).map(side)),
    neutrals && note("Neither a complaint nor praise: ", reviewsLink(neutral, neutrals), "."),
    !isChosen && askedPlaces(state),
  );
}

// Inside another topic or a category, the page is about that instead.
function drawAsked(state) {
  const isShown = (name) => name === state.asked || !hasAny(state, SUBJECT_FILTERS);
  const names = SIDES.includes(measureOf(state).sentiment) ? namesOf(data.asked) : [];
  const card = (asked) => askedCard({ ...state, asked }, asked === state.asked);
  fill("#asked", names.filter(isShown).map(card));
}
