// The list of reviews, and one review in full.
const reviewName = (review) => `Review ${reviews.id[review] || reviews.number[review]}`;

function reviewFacts(review) {
  const [stars, day] = [reviews.stars[review] ?? null, reviews.date[review]];
  const groups = data.groups.map(({ name, values, places }) => [name, values[places[review]]]);
  const cells = new Map([...groups, ...data.kept.map(({ name, cells }) => [name, cells[review]])]);
  const named = [...cells].filter(([, value]) => value).map(([name, value]) => `${name}: ${value}`);
  return present([stars !== null && counted(stars, "star"), day && dayText(day), ...named]);
}

// A theme's most typical reviews come first. Otherwise the newest do, or the file's first.
function ordered(state, { found, isChosen }) {
  const theme = themeNamed(state.theme);
  if (theme) {
    return [
      ...new Set(theme.members.filter((quad) => isChosen[quad]).map((quad) => quads.review[quad])),
    ];
  }
  const dayOf = (review) => reviews.date[review] ?? "";
  return data.unit
    ? [...found].sort((a, b) => (dayOf(a) < dayOf(b)) - (dayOf(a) > dayOf(b)))
    : found;
}

const chosenQuads = (review, { isChosen }) => quadsOf(review).filter((quad) => isChosen[quad]);

function markKey() {
  const marks = data.polarities.map((p) =>
    element("mark", `opinion ${p}`, OPINIONS[p].toLowerCase()),
  );
  return note("Key: ", ...joined([element("mark", "aspect", "what is judged"), ...marks], ", "));
}

function drawReviews(state, selection) {
  const list = element("ol", "reviews");
  const paging = paged("reviews", list, ordered(state, selection), 50, (review) => {
    const chosen = hasAny(state, OPINION_FILTERS) ? chosenQuads(review, selection) : [];
    const facts = [reviewName(review), ...reviewFacts(review)].join(" · ");
    return element("li", "", quote(state, review, chosen), element("p", "facts", facts));
  });
  const count = selection.found.length;
  const heading = element(
    "h2",
    "",
    count ? counted(count, "review") : "No review passes these filters",
  );
  const isMarked = count && !["none", "unread"].includes(state.sentiment);
  fill("#reviews", element("div", "card-head", heading, isMarked && markKey()), list, paging);
}

function opinionItem(text, { quad, aspect, opinion }) {
  const words = (range) => text.slice(range.start, range.end);
  const [polarity, score] = [polarityOf(quad), quads.score[quad]];
  const theme = data.themes[quads.theme[quad]];
  const sentiment = data.sentiments[quads.sentiment[quad]];
  const said = joined([aspect && element("b", "", words(aspect)), opinion && words(opinion)], ": ");
  const facts = [
    theme && element("span", "", "Theme: ", link({ theme: theme.name }, "", theme.name)),
    quads.category[quad] >= 0 && `Category: ${data.categoryNames[quads.category[quad]]}`,
    sentiment && sentiment !== polarity && `Labelled “${sentiment}”`,
    score !== null && `Model’s confidence: ${Math.round(100 * score)}%`,
  ];
  return element(
    "li",
    "",
    element("span", `badge ${polarity}`, OPINIONS[polarity]),
    " ",
    ...(said.length ? said : [element("i", "", "implied by the sentence")]),
    element("p", "facts", ...joined(facts, " · ")),
  );
}

function drawReview(state) {
  const review = state.review ? reviews.number.indexOf(Number(state.review)) : -1;
  if (review < 0) return $("#review").close();
  const text = reviews.text[review];
  const placed = placeQuads(review, quadsOf(review));
  const marked = element("p", "whole");
  for (const piece of markedText(text, { start: 0, end: text.length }, marksOf(placed)))
    marked.append(piece);
  const opinions = element("ol", "opinions", ...placed.map((one) => opinionItem(text, one)));
  const absence = reviews.isRead[review]
    ? "The model found no opinion in this review."
    : "This review is in another language, and was not read.";
  fill("#review-title", reviewName(review));
  fill(
    "#review .content",
    element("p", "facts", reviewFacts(review).join(" · ")),
    Object.assign(marked, { dir: "auto" }),
    placed.length ? opinions : note(absence),
  );
  if (!$("#review").open) $("#review").showModal();
}

function createReview() {
  const dialog = $("#review");
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  dialog.onclose = () => {
    if (dialog.open || !readState().review) return;
    if (history.state?.isOpenedHere) history.back();
    else go({ ...readState(), review: "" }, { replace: true });
  };
}
