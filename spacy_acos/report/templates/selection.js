// Which reviews and quads a state selects. Counts and lists both come from here, so they agree.

function reviewTests(state) {
  const isRead = state.sentiment === "unread" ? 0 : 1;
  const tests = [(review) => reviews.isRead[review] === isRead];
  for (const { key, cells } of data.groups.filter((column) => state[column.key]))
    tests.push((review) => cells[review] === state[key]);
  if (state.stars) {
    const [from, to = from] = state.stars.split("..");
    const [least, most] = [Number(from || -Infinity), Number(to || Infinity)];
    const isWithin = (stars) => (stars ?? NaN) >= least && stars <= most;
    tests.push((review) => isWithin(reviews.stars[review]));
  }
  if (state.from) tests.push((review) => (reviews.date[review] ?? "") >= state.from);
  if (state.to) tests.push((review) => reviews.date[review] && reviews.date[review] <= state.to);
  if (state.search) {
    const [patterns, id] = [searchPatterns(state.search), state.search.trim()];
    const holdsAll = (text) => patterns.every((pattern) => pattern.test(text));
    tests.push((review) => reviews.id[review] === id || holdsAll(reviews.text[review]));
  }
  return tests;
}

function quadTests(state) {
  const fields = { ...quads, sentiment: quads.polarity };
  const keys = OPINION_FILTERS.filter((key) => state[key] && key !== "asked");
  const tests = keys.map((key) => (quad) => fields[key][quad] === state[key]);
  const asked = askedOf(state.asked);
  return state.asked ? [...tests, (quad) => asked?.members.has(quad)] : tests;
}

// A review can answer a question with no quad, and its verdict then stands for one.
function answerTest(state) {
  const asked = !hasAny(state, ["topic", "point", "category", "search"]) && askedOf(state.asked);
  const isSide = ["negative", "positive"].includes(state.sentiment);
  const fits = (verdict) =>
    !state.sentiment || verdict === state.sentiment || (isSide && verdict === "mixed");
  return (review) => asked && asked.answers.has(review) && fits(asked.answers.get(review).verdict);
}

let lastBase = {};

// One view asks for the same reviews several times, and a search reads every text.
function selectBase(state) {
  const key = hrefOf(baseOf(state)) + (state.sentiment === "unread");
  if (lastBase.key !== key) {
    const base = reviewTests(state).reduce((kept, test) => kept.filter(test), allReviews);
    const about = state.search && new Set(base.flatMap(quadsOf).filter(aboutTest(state.search)));
    lastBase = { key, base, about };
  }
  return lastBase;
}

// `base` passes the review filters. `found` also has one quad that passes all the opinion filters,
// and is about what is searched for.
function select(state) {
  const { base, about } = selectBase(state);
  const isChosen = new Uint8Array(quads.review.length);
  if (["none", "unread"].includes(state.sentiment)) {
    const isSilent = (review) => !hasAny(state, SUBJECT_FILTERS) && !opinionsOf(review).length;
    return { base, found: base.filter(isSilent), isChosen };
  }
  const [tests, isAnswered] = [quadTests(state), answerTest(state)];
  const passes = (quad) => (!about || about.has(quad)) && tests.every((test) => test(quad));
  const found = base.filter((review) => {
    const chosen = quadsOf(review).filter(passes);
    for (const quad of chosen) isChosen[quad] = 1;
    return chosen.length || !tests.length || isAnswered(review);
  });
  return { base, found, isChosen };
}

// The reviews of those `members` that are chosen, each once.
const reviewsOf = (members, { isChosen }) => [
  ...new Set(members.filter((quad) => isChosen[quad]).map((quad) => quads.review[quad])),
];

// For each key, how many of the base fall under it, and how many of those found.
function tally({ base, found }, keyOf) {
  const hits = Map.groupBy(found, keyOf);
  return [...Map.groupBy(base, keyOf)].map(([key, all]) => {
    const [count, size] = [hits.get(key)?.length ?? 0, all.length];
    return { key, count, size, share: shareOf(count, size) };
  });
}

// With Wilson's 95% interval, as in the JSON. Null where there are too few reviews for a share.
function shareOf(count, size) {
  if (size < data.leastReviews) return null;
  const z = 1.959964;
  const middle = (count + (z * z) / 2) / (size + z * z);
  const margin = (z * Math.sqrt((count * (size - count)) / size + (z * z) / 4)) / (size + z * z);
  const [low, high] = [count ? middle - margin : 0, count < size ? middle + margin : 1];
  return { value: count / size, low, high };
}
