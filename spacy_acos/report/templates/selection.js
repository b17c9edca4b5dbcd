// Which reviews and quads a state selects. Counts and lists both come from here, so they agree.

// Each word, or phrase in quotes, must occur. Straight and curly apostrophes are alike.
function searchPatterns(search, flags = "i") {
  const terms = [...search.matchAll(/["“]([^"”]+)["”]|[^\s"“”]+/g)].map((m) =>
    (m[1] ?? m[0]).trim(),
  );
  return terms.filter(Boolean).map((term) => {
    const literal = term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
    return new RegExp(literal.replace(/['’]/g, "['’]").replace(/\s+/g, "\\s+"), flags);
  });
}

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
  const places = {};
  if (state.theme) {
    const names = data.themes.map((theme) => theme.name);
    places.theme = state.theme === NO_THEME ? -1 : placeIn(names, state.theme);
  }
  if (state.category) places.category = placeIn(data.categoryNames, state.category);
  if (state.sentiment) places.polarity = placeIn(data.polarities, state.sentiment);
  return Object.entries(places).map(([field, place]) => {
    const values = quads[field];
    return (quad) => values[quad] === place;
  });
}

let lastBase = {};

// One view asks for the same reviews several times, and a search reads every text.
function selectBase(state) {
  const key = hrefOf(baseOf(state)) + (state.sentiment === "unread");
  if (lastBase.key !== key) {
    lastBase = {
      key,
      found: reviewTests(state).reduce((kept, test) => kept.filter(test), allReviews),
    };
  }
  return lastBase.found;
}

// `base` passes the review filters. `found` also has one quad that passes all the opinion filters.
function select(state) {
  const base = selectBase(state);
  const isChosen = new Uint8Array(quads.review.length);
  if (["none", "unread"].includes(state.sentiment)) {
    const found = state.theme || state.category ? [] : base.filter((review) => !countQuads(review));
    return { base, found, isChosen };
  }
  const tests = quadTests(state);
  const found = base.filter((review) => {
    let holdsOne = !tests.length;
    for (let quad = firstQuads[review]; quad < firstQuads[review + 1]; quad++) {
      if (tests.every((test) => test(quad))) {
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
