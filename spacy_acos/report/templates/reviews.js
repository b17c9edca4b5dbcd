// The list of reviews, and one review in full.
const reviewName = (review) => `Review ${reviews.id[review] || reviews.number[review]}`;
// The user's columns. One that is both kept and a group is there once.
const keptOnly = data.kept.filter(({ name }) => !namesOf(data.groups).includes(name));
const shownColumns = [...data.groups, ...keptOnly].map(({ name, cells, blank }) => ({
  name,
  cellOf: (review) => (cells[review] === blank ? "" : cells[review]),
}));

function reviewFacts(review) {
  const [stars, day] = [reviews.stars[review] ?? null, reviews.date[review]];
  const columns = shownColumns.filter(({ cellOf }) => cellOf(review));
  const named = columns.map(({ name, cellOf }) => `${name}: ${cellOf(review)}`);
  const answered = data.asked.filter(({ answers }) => answers.has(review));
  named.push(...answered.map(({ name, answers }) => `“${name}”: ${answers.get(review).verdict}`));
  return present([stars !== null && counted(stars, "star"), day && dayText(day), ...named]);
}

// A topic's clearest reviews come first. Otherwise the newest do, or the file's first.
function ordered(state, selection) {
  const { found } = selection;
  const [asked, isFound] = [askedOf(state.asked), new Set(found)];
  if (asked) return [...asked.answers.keys()].filter((review) => isFound.has(review));
  const members = data.topics.filter(({ name }) => name === state.topic).flatMap((t) => t.members);
  if (members.length) return reviewsOf(members, selection);
  const dayOf = (review) => reviews.date[review] ?? "";
  return found.toSorted((a, b) => (dayOf(a) < dayOf(b)) - (dayOf(a) > dayOf(b)));
}

const chosenQuads = (review, { isChosen }) => quadsOf(review).filter((quad) => isChosen[quad]);

function markKey() {
  const marks = Object.keys(OPINIONS).map((p) =>
    element(`mark.opinion.${p}`, OPINIONS[p].toLowerCase()),
  );
  return note("Key: ", joined([element("mark.aspect", "what is judged"), ...marks], ", "));
}

function drawReviews(state, selection) {
  const list = element("ol.reviews");
  const paging = paged("reviews", list, ordered(state, selection), 50, (review) => {
    const chosen = hasAny(state, OPINION_FILTERS) ? chosenQuads(review, selection) : [];
    const facts = [reviewName(review), ...reviewFacts(review)].join(" · ");
    return element("li", quote(state, review, chosen), element("p.facts", isolated(facts)));
  });
  const count = selection.found.length;
  const heading = count ? counted(count, "review") : "No review passes these filters";
  const isMarked = count && !["none", "unread"].includes(state.sentiment);
  fill(
    "#reviews",
    element("div.card-head", element("h2", heading), isMarked && markKey()),
    list,
    paging,
  );
}

function opinionItem(text, { quad, aspect, opinion, referent }, canEdit) {
  const words = (range) => element("bdi", text.slice(range.start, range.end));
  const { polarity, sentiment, isStruck, hasReferent } = corrected(quad);
  const [topic, score] = [topicOf(quad), quads.score[quad]];
  const earlier = hasReferent && [element("b", words(referent)), " (named earlier)"];
  const judged = aspect ? element("b", words(aspect)) : earlier;
  const said = joined([judged, opinion && words(opinion)], ": ");
  const category = quads.category[quad];
  const facts = [
    topic && element("span", "Topic: ", link({ topic }, topic)),
    !canEdit && category && `Category: ${category}`,
    sentiment && sentiment !== polarity && `Labelled “${sentiment}”`,
    score !== null && `Model’s confidence: ${Math.round(100 * score)}%`,
  ];
  return element(
    isStruck ? "li.struck" : "li",
    element(`span.badge.${polarity}`, OPINIONS[polarity]),
    " ",
    said.length ? said : element("i", "implied"),
    element("p.facts", joined(facts, " · ")),
    canEdit && polarity !== "request" && editControls(quad),
  );
}

function drawReview(state) {
  const dialog = $("#review");
  const review = state.review ? reviews.number.indexOf(Number(state.review)) : -1;
  if (review < 0) return dialog.close();
  const text = reviews.text[review];
  const placed = placeQuads(review, quadsOf(review));
  const marks = [...marksOf(placed), ...searchMarks(text, state.search)];
  const marked = markedText(text, { start: 0, end: text.length }, marks);
  const canEdit = reviews.isRead[review] && text.trim();
  const items = placed.map((one) => opinionItem(text, one, canEdit));
  const absence = reviews.isRead[review]
    ? "The model found no opinion in this review."
    : "This review has text in a language that the model does not read, so it is in no share.";
  fill("#review-title", reviewName(review));
  fill(
    "#review .content",
    element("p.facts", isolated(reviewFacts(review).join(" · "))),
    element("p.whole", { dir: "auto" }, marked),
    items.length && element("ol.opinions", items),
    !opinionsOf(review).length && note(absence),
    canEdit && checkControl(review),
  );
  const isSame = dialog.open && dialog.dataset.review === state.review;
  if (!dialog.open) dialog.showModal();
  if (!isSame) dialog.scrollTop = 0;
  dialog.dataset.review = state.review;
}

function createReview() {
  const dialog = $("#review");
  // A selection that is dragged past the edge also ends in a click on the backdrop.
  let isPressedOutside = false;
  dialog.onpointerdown = (event) => (isPressedOutside = event.target === dialog);
  dialog.onclick = (event) => {
    if (isPressedOutside && event.target === dialog) dialog.close();
  };
  dialog.onclose = () => {
    if (dialog.open || !readState().review) return;
    if (history.state?.isOpenedHere) history.back();
    else go({ ...readState(), review: "" }, { replace: true });
  };
}
