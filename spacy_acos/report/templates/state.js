// A view is a plain object of strings, and all of it is in the URL's fragment.
const SUBJECT_FILTERS = ["asked", "topic", "category"];
const OPINION_FILTERS = ["asked", "topic", "point", "category", "sentiment"];
const REVIEW_FILTERS = [...data.groups.map(({ key }) => key), "stars", "from", "to", "search"];
const FILTERS = [...OPINION_FILTERS, ...REVIEW_FILTERS];
const KEYS = [...FILTERS, "view", "by", "per", "sort", "review"];

function readState() {
  const given = new URLSearchParams(location.hash.slice(1));
  return Object.fromEntries(KEYS.map((key) => [key, given.get(key) ?? ""]));
}

function hrefOf(state) {
  const pairs = filtersOn(state, KEYS).map((key) => [key, state[key]]);
  return `#${new URLSearchParams(pairs)}`;
}

const without = (state, keys) => ({
  ...state,
  ...Object.fromEntries(keys.map((key) => [key, ""])),
});
const filtersOn = (state, keys = FILTERS) => keys.filter((key) => state[key]);
const hasAny = (state, keys) => keys.some((key) => state[key]);
const asList = (state) => ({ ...state, view: "reviews", review: "" });
const asOverview = (state) => ({ ...state, view: "", review: "" });

// Shares are of the reviews that pass the review filters, whatever opinions they hold.
const baseOf = (state) => without(state, OPINION_FILTERS);

// Groups and periods are compared on complaints, until another sentiment is chosen.
const measureOf = (state) => ({ ...state, sentiment: state.sentiment || "negative" });

function go(state, { replace = false, note = null } = {}) {
  if (hrefOf(state) === hrefOf(readState())) return;
  history[replace ? "replaceState" : "pushState"](note, "", hrefOf(state));
  dispatchEvent(new Event("statechange"));
}
