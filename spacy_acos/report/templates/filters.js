// The controls, and the chips that say which filters are on.
const TYPING_PAUSE_MS = 80;
const controls = new Map();

// A point means nothing without its topic.
const withoutFilter = (state, key) => without(state, key === "topic" ? [key, "point"] : [key]);

function addControl(key, label, control) {
  controls.set(key, Object.assign(control, { name: key }));
  $("#controls").append(element(`label.${control.type}`, element("span", label), control));
}

const options = (values, describe = String) =>
  values.map((value) => new Option(describe(value), value));

function addSelect(key, label, choices) {
  if (!choices.length) return;
  const control = element("select", new Option("All", ""), choices);
  control.onchange = () => go({ ...withoutFilter(readState(), key), [key]: control.value });
  addControl(key, label, control);
}

// What is typed in one go is one step for Back.
function addInput(key, label, properties) {
  const control = element("input", properties);
  let timer;
  control.oninput = () => {
    // Another filter may redraw this control before the pause is over.
    const { value } = control;
    clearTimeout(timer);
    timer = setTimeout(() => {
      const replace = history.state?.typedIn === key && value !== "";
      go({ ...readState(), [key]: value }, { replace, note: value ? { typedIn: key } : null });
    }, TYPING_PAUSE_MS);
  };
  addControl(key, label, control);
}

function topicChoices() {
  const names = [...new Set(namesOf(data.topics))].sort(byName);
  return topics.length ? options([...names, NO_TOPIC]) : [];
}

function starChoices() {
  const stars = [...new Set(reviews.stars)].filter((value) => value !== null).sort((a, b) => a - b);
  const inner = stars.slice(1, -1).filter(Number.isInteger);
  const exact = stars.length > 21 ? stars.filter(Number.isInteger) : stars;
  const ranges = [...inner.map((most) => `..${most}`), ...inner.map((least) => `${least}..`)];
  return options([...exact.map(String), ...ranges], starsFilterText);
}

function createFilters() {
  addInput("search", "Search", { type: "search", placeholder: "Words or an id" });
  addSelect("asked", "Asked about", options(namesOf(data.asked)));
  addSelect("topic", "Topic", topicChoices());
  addSelect("category", "Category", options([...new Set(namesOf(data.categories))].sort(byName)));
  const isOffered = (key) => key !== "unread" || reviews.isRead.includes(0);
  const sentiments = options(Object.keys(SENTIMENTS).filter(isOffered), (key) => SENTIMENTS[key]);
  addSelect("sentiment", "Sentiment", sentiments);
  for (const { key, name, values, cells, blank } of data.groups) {
    const names = [...values].sort(byName).concat(cells.includes(blank) ? [blank] : []);
    addSelect(key, capitalized(name), names.length > 1 ? options(names) : []);
  }
  addSelect("stars", "Stars", starChoices());
  if (data.unit) {
    addInput("from", "From", { type: "date", max: "2199-12-31" });
    addInput("to", "To", { type: "date", max: "2199-12-31" });
  }
  // These two choose how the groups and the trend are drawn.
  for (const [key, values] of Object.entries({ by: namesOf(data.groups), per: UNITS })) {
    $(`#${key}`).append(...options(values));
    $(`#${key}`).parentElement.hidden = values.length < 2;
    $(`#${key}`).onchange = (event) => go({ ...readState(), [key]: event.target.value });
  }
  $("#controls").onsubmit = (event) => event.preventDefault();
  const isWide = matchMedia("(min-width: 760px)");
  isWide.onchange = () => ($("#filters").open = isWide.matches || $("#filters").open);
  isWide.onchange();
}

function filterText(key, value) {
  if (key === "sentiment") return Object.hasOwn(SENTIMENTS, value) ? SENTIMENTS[value] : value;
  if (key === "stars") return starsFilterText(value);
  if (key === "from" || key === "to") return `${capitalized(key)} ${dayText(value)}`;
  return `${capitalized(key.replace(/^in\./, ""))}: ${value}`;
}

const filterTexts = (state) => filtersOn(state).map((key) => filterText(key, state[key]));
const partTexts = data.where.map(({ column, value }) => `${column} is ${value || "empty"}`);

function drawFilters(state) {
  document.title = [...filterTexts(state), data.title].join(" · ");
  for (const [key, control] of controls) {
    if (control.value !== state[key]) control.value = state[key];
    control.classList.toggle("active", Boolean(state[key]));
  }
  const chips = filtersOn(state).map((key) => {
    const text = isolated(filterText(key, state[key]));
    const properties = { className: "chip", ariaLabel: `Remove the filter ${text}` };
    return link(withoutFilter(state, key), properties, text);
  });
  const clear = link(without(state, FILTERS), { className: "clear" }, "Clear all");
  fill("#chips", chips, chips.length > 1 && clear);
}
