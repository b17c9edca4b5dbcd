"use strict";
// Text reaches the page as text nodes. The one exception is displaCy's sentences, which it escaped.
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const { names, quads, columns } = data;
const TONES = ["positive", "neutral", "negative"];
const SIGNS = { positive: "+", neutral: "○", negative: "−" };
const MOST_PERIODS = 20;
// "FOOD#STYLE_OPTIONS" reads better, and wraps, as "food: style options".
names.category = (names.category || []).map((name) =>
  name.includes("#") ? name.toLowerCase().replaceAll("#", ": ").replaceAll("_", " ") : name);
const everything = (quads.review || []).map((_, quad) => quad);
const toneOf = (quad) => data.tones[quads.sentiment[quad]];
const nameOf = (field) => (quad) => names[field][quads[field][quad]];
const cellOf = (column, quad) => column.reviews[quads.review[quad]];
const format = (number) => number.toLocaleString("en");
const withTone = (ids, tone) => ids.filter((quad) => toneOf(quad) === tone);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

function groupBy(ids, keyOf) {
  const groups = new Map();
  for (const quad of ids) {
    const key = keyOf(quad);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(quad);
  }
  return [...groups].sort((a, b) => b[1].length - a[1].length);
}

function link(ids, title, label = format(ids.length)) {
  if (!ids.length) return "–";
  const button = element("button", "link", label);
  button.title = `Read the sentences: ${title}`;
  button.onclick = () => showSentences(ids, title);
  return button;
}

// Long lists are drawn a page at a time, which keeps a large report quick.
function paged(list, items, size, draw) {
  const more = element("button", "more", "Show more");
  let shown = 0;
  more.onclick = () => {
    list.append(...items.slice(shown, shown + size).map(draw));
    shown += size;
    size *= 2;
    more.hidden = shown >= items.length;
  };
  more.onclick();
  return more;
}

function showSentences(ids, title) {
  const list = element("div");
  const sorted = [...ids].sort((a, b) => quads.score[b] - quads.score[a]);
  $("sentences-title").textContent = `${title} (${format(ids.length)})`;
  $("sentence-list").replaceChildren(list, paged(list, sorted, 50, sentence));
  $("sentences").showModal();
  $("sentences").scrollTop = 0;
}

function sentence(quad) {
  const text = element("div");
  text.innerHTML = nameOf("sentence")(quad);
  const tone = toneOf(quad);
  const sentiment = element("span", tone, `${SIGNS[tone]} ${nameOf("sentiment")(quad)}`);
  const cells = columns.slice(0, 6).map((c) => [c.name, c.values[cellOf(c, quad)]]);
  const facts = [
    nameOf("category")(quad),
    `score ${(quads.score[quad] / 100).toFixed(2)}`,
    ...cells.filter(([, value]) => value).map((cell) => cell.join(": ")),
  ];
  const details = element("div", "muted", sentiment, ` · ${facts.filter(Boolean).join(" · ")}`);
  return element("div", "sentence", text, details);
}

function table(target, headings, groups, draw) {
  if (!groups.length) return $(target).replaceChildren(element("p", "muted", "None found."));
  const body = element("tbody");
  const head = element("thead", "", element("tr", "", ...headings));
  const row = (group) => element("tr", "", ...draw(group));
  $(target).replaceChildren(element("table", "", head, body), paged(body, groups, 10, row));
}

function bar(ids, largest, side) {
  const node = element("div", "bar");
  node.style[side] = `${(100 * ids.length) / largest}%`;
  for (const tone of TONES) {
    node.appendChild(element("span", tone)).style.flex = withTone(ids, tone).length;
  }
  return element("td", "", node);
}

const toneHeading = (tone) => element("th", `key number ${tone}`, tone);
const toneCell = (ids, tone, title) =>
  element("td", `number ${tone}`, link(withTone(ids, tone), `${title}, ${tone}`));

function shareCell(ids, title) {
  const negative = withTone(ids, "negative");
  const share = `${Math.round((100 * negative.length) / ids.length)}%`;
  return element("td", "number", link(negative, `${title}, negative`, share));
}

function sentimentTable(target, groups) {
  const largest = groups.reduce((most, [, ids]) => Math.max(most, ids.length), 1);
  const share = element("th", "number", "% neg.");
  const headings = [element("th"), element("th"), ...TONES.map(toneHeading), share];
  table(target, headings, groups, ([name, ids]) => [
    element("th", "", link(ids, name, name)),
    bar(ids, largest, "width"),
    ...TONES.map((tone) => toneCell(ids, tone, name)),
    shareCell(ids, name),
  ]);
}

function aspectTable(target, aspects, tone, opposite) {
  const groups = aspects
    .map(([name, ids]) => [name, ids, withTone(ids, tone)])
    .filter(([name, , own]) => name && own.length)
    .sort((a, b) => b[2].length - a[2].length);
  const words = element("th", "", "in their words");
  const headings = [element("th"), toneHeading(tone), words, toneHeading(opposite)];
  table(target, headings, groups, ([name, ids, own]) => {
    const opinions = groupBy(own, nameOf("opinion")).filter(([word]) => word).slice(0, 4);
    const links = opinions.map(([word, said]) =>
      link(said, `${name}: ${word}`, said.length > 1 ? `${word} ×${format(said.length)}` : word));
    return [
      element("th", "", link(ids, name, name)),
      toneCell(ids, tone, name),
      element("td", "words", ...links),
      toneCell(ids, opposite, name),
    ];
  });
  const unnamed = withTone(aspects.find(([name]) => !name)?.[1] || [], tone);
  if (unnamed.length) {
    const count = link(unnamed, `No named aspect, ${tone}`);
    $(target).append(element("p", "muted", count, " more with no named aspect"));
  }
}

function breakdown(ids) {
  const column = columns[$("by").value];
  if (!column) return;
  const groups = groupBy(ids, (quad) => column.values[cellOf(column, quad)] || "(empty)");
  if (groups.length <= 10) groups.sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  sentimentTable("breakdown", groups);
}

function monday(day) {
  const date = new Date(day);
  date.setUTCDate(date.getUTCDate() - ((date.getUTCDay() + 6) % 7));
  return date.toISOString().slice(0, 10);
}

const PERIODS = [
  ["day", 1, (day) => day],
  ["week from", 7, monday],
  ["month", 30, (day) => day.slice(0, 7)],
  ["quarter", 91, (day) => `${day.slice(0, 4)} Q${Math.ceil(day.slice(5, 7) / 3)}`],
  ["year", Infinity, (day) => day.slice(0, 4)],
];

function trend(ids) {
  const column = columns[$("date").value];
  if (!column) return;
  const days = column.dates.filter(Boolean).sort();
  const [first, last] = [days[0], days.at(-1)].map((day) => Date.parse(day) / 864e5);
  const [unit, , periodOf] = PERIODS.find(([, length]) => last - first < MOST_PERIODS * length);
  const periodByValue = column.dates.map((day) => day && periodOf(day));
  const found = new Map(groupBy(ids, (quad) => periodByValue[cellOf(column, quad)]));
  // Periods with no reviews keep their place, so that time runs evenly.
  const periods = new Map();
  for (let day = first; day <= last; day++) {
    const period = periodOf(new Date(day * 864e5).toISOString().slice(0, 10));
    periods.set(period, found.get(period) || []);
  }
  const largest = Math.max(1, ...[...periods.values()].map((own) => own.length));
  const row = (heading, draw) => element("tr", "", heading, ...[...periods].map(draw));
  const bars = row(element("th"), ([, own]) => bar(own, largest, "height"));
  const labels = row(element("th", "", unit), ([period]) => element("th", "", period));
  const counts = TONES.map((tone) =>
    row(toneHeading(tone), ([period, own]) => toneCell(own, tone, period)));
  const shares = row(element("th", "number", "% neg."), ([period, own]) => shareCell(own, period));
  const head = element("thead", "", bars, labels);
  $("trend").replaceChildren(element("table", "trend", head, element("tbody", "", ...counts, shares)));
  if (found.has(null)) {
    $("trend").append(element("p", "muted", link(found.get(null), "No date"), " have no date."));
  }
}

function draw() {
  const [category, least] = [Number($("category").value), Number($("score").value)];
  const ids = everything.filter(
    (quad) => quads.score[quad] >= least && (category < 0 || quads.category[quad] === category));
  const totals = TONES.flatMap((tone) => [
    " · ",
    element("span", `key ${tone}`, link(withTone(ids, tone), `All ${tone}`), ` ${tone}`),
  ]);
  const reviews = link(ids, "All opinions", format(data.reviews));
  $("summary").replaceChildren(link(ids, "All opinions"), " opinions in ", reviews, " reviews", ...totals);
  const aspects = groupBy(ids, nameOf("aspect"));
  aspectTable("praised", aspects, "positive", "negative");
  aspectTable("criticised", aspects, "negative", "positive");
  sentimentTable("categories", groupBy(ids, (quad) => nameOf("category")(quad) || "(none)"));
  breakdown(ids);
  trend(ids);
}

function fill(id, options, chosen) {
  $(id).append(...options.map(([value, label]) => new Option(label, value, false, value === chosen)));
  $(id).onchange = draw;
}

const numbered = (list) => [...list.entries()];
const choices = (test) => numbered(columns).filter(([, c]) => test(c)).map(([i, c]) => [i, c.name]);
const isHandy = (c) => !c.dates && c.values.length > 1 && c.values.length <= Math.min(30, data.reviews / 2);
const categories = numbered(names.category).sort(([, a], [, b]) => a.localeCompare(b));
fill("category", [[-1, "all"], ...categories]);
fill("score", [[0, "any"], [50, "0.5"], [70, "0.7"], [80, "0.8"]]);
fill("by", choices(() => true), columns.findIndex((c) => (data.by ? c.name === data.by : isHandy(c))));
fill("date", choices((column) => column.dates));
$("by-section").hidden = !columns.length;
$("trend-section").hidden = !$("date").length;
$("sentences").onclick = (event) => event.target === $("sentences") && $("sentences").close();
const notices = [...data.notices];
if (data.badRows) notices.push(`${format(data.badRows)} rows could not be read and are left out.`);
$("notices").append(...notices.map((notice) => element("p", "", notice)));
draw();
