// Which reviews and quads a state selects. Counts and lists both come from here, so they agree.

// A name that the data lacks, as in a link to an older report, selects nothing.
const placeIn = (names, name) => (names.includes(name) ? names.indexOf(name) : NaN);

function reviewTests(state) {
  const isRead = state.sentiment === "unread" ? 0 : 1;
  const tests = [(review) => reviews.isRead[review] === isRead];
  for (const { key, blank, values, places } of data.groups.filter((column) => state[column.key])) {
    const place = state[key] === blank ? -1 : placeIn(values, state[key]);
    tests.push((review) => places[review] === place);
  }
  if (state.stars) {
    const [from, to = from] = state.stars.split("..");
    const [least, most] = [Number(from || -Infinity), Number(to || Infinity)];
    tests.push(
      (review) => (reviews.stars[review] ?? NaN) >= least && reviews.stars[review] <= most,
    );
  }
  if (state.from)
    tests.push((review) => reviews.date[review] && reviews.date[review] >= state.from);
  if (state.to) tests.push((review) => reviews.date[review] && reviews.date[review] <= state.to);
  if (state.search) {
    const [patterns, id] = [searchPatterns(state.search), state.search.trim()];
    const holdsAll = (text) => patterns.every((pattern) => pattern.test(text));
    tests.push((review) => reviews.id[review] === id || holdsAll(reviews.text[review]));
  }
  return tests;
}

function quadTests(state) {
  const wanted = {};
  if (state.topic) wanted.topic = state.topic === NO_TOPIC ? "" : state.topic;
  if (state.point) wanted.point = state.point === NO_POINT ? "" : state.point;
  if (state.category) wanted.category = placeIn(data.categoryNames, state.category);
  if (state.sentiment) wanted.polarity = placeIn(data.polarities, state.sentiment);
  const tests = Object.entries(wanted).map(
    ([field, value]) =>
      (quad) =>
        quads[field][quad] === value,
  );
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
  const found = base.filter((review) => {
    let holdsOne = !tests.length || isAnswered(review);
    for (let quad = firstQuads[review]; quad < firstQuads[review + 1]; quad++) {
      if ((!about || about.has(quad)) && tests.every((test) => test(quad))) {
        isChosen[quad] = 1;
        holdsOne = true;
      }
    }
    return holdsOne;
  });
  return { base, found, isChosen };
}

function countReviews(members, { isChosen }) {
  const seen = new Set();
  for (const quad of members) if (isChosen[quad]) seen.add(quads.review[quad]);
  return seen.size;
}

// How many of the base, and of those found, fall under each key.
function tally({ base, found }, keyOf) {
  const counts = new Map();
  for (const review of base) {
    const key = keyOf(review);
    if (!counts.has(key)) counts.set(key, { count: 0, size: 0 });
    counts.get(key).size++;
  }
  for (const review of found) counts.get(keyOf(review)).count++;
  return counts;
}

// With Wilson's 95% interval, as in the JSON. Null where there are too few reviews for a share.
function shareOf(count, size) {
  if (size < data.leastReviews) return null;
  const z = 1.959964;
  const middle = (count + (z * z) / 2) / (size + z * z);
  const margin = (z * Math.sqrt((count * (size - count)) / size + (z * z) / 4)) / (size + z * z);
  return {
    value: count / size,
    low: count ? middle - margin : 0,
    high: count < size ? middle + margin : 1,
  };
}
