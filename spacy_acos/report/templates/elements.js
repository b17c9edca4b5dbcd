// Parts that every section uses. Text only ever reaches the page as text nodes.
const $ = (selector) => document.querySelector(selector);
const present = (children) => children.filter((child) => child);

// `kind` is a tag with its classes, such as "p.note". A plain object among the parts has the
// element's properties. The others are its children, or lists of them, and may be missing.
function element(kind, ...parts) {
  const [tag, ...classes] = kind.split(".");
  const node = document.createElement(tag);
  node.classList.add(...present(classes));
  for (const part of present(parts.flat(Infinity))) {
    if (part.constructor === Object) Object.assign(node, part);
    else node.append(part);
  }
  return node;
}

const fill = (selector, ...children) =>
  $(selector).replaceChildren(...present(children.flat(Infinity)));
const note = (...children) => element("p.note", children);
const joined = (parts, separator) => present(parts).map((part, at) => [at && separator, part]);
const link = (state, ...parts) => element("a", { href: hrefOf(state) }, parts);
const nameLink = (state, name) => link(state, { className: "name" }, name);

function countLink(state, count, label = number(count)) {
  return count ? link(asList(state), { className: "count" }, label) : label;
}

const reviewsLink = (state, count) => countLink(state, count, counted(count, "review"));
const countsCell = (state, count, size) =>
  element("td.counts", countLink(measureOf(state), count), " of ", countLink(baseOf(state), size));

function countOutOf(lead, state, count, size) {
  const share = shareText(shareOf(count, size)) ?? "too few for a share";
  return note(lead, countLink(state, count), " of ", reviewsLink(baseOf(state), size), ", ", share);
}

function shareText(share) {
  if (!share) return null;
  const interval = element("span.muted", intervalText(share));
  return element("span.share", element("b", percent(share.value)), " ", interval);
}

// `top` is the share that fills the bar's whole width.
function shareBar(share, top, polarity) {
  if (!share) return null;
  const [value, low, high] = [share.value, share.low, share.high].map((end) => (100 * end) / top);
  const bar = element("span.fill", { style: `width: ${value}%` });
  const interval = element("span.interval", { style: `left: ${low}%; width: ${high - low}%` });
  return element(`div.bar.${polarity}`, bar, interval);
}

const highest = (shares) => shares.reduce((top, share) => Math.max(top, share?.high ?? 0), 0.001);

function table(headings, body) {
  const cells = headings.map((heading) => element("th", heading));
  return element("table", element("thead", element("tr", cells)), body);
}

const row = (heading, ...cells) => element("tr", element("th", { scope: "row" }, heading), cells);

function download(name, parts, type) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// How far each list was opened, so that Back returns to the same place.
const openedLists = new Map();

// Long lists are drawn a part at a time, which keeps a large report quick.
function paged(name, list, items, size, draw) {
  const key = `${name} ${hrefOf({ ...readState(), review: "", sort: "" })}`;
  const [more, status] = [element("button", "Show more"), element("span.muted")];
  const footer = element("p.paging", more, status);
  const showUpTo = (end) => {
    for (const item of items.slice(list.children.length, end)) list.append(draw(item));
    status.textContent = `Showing ${number(list.children.length)} of ${number(items.length)}`;
    footer.hidden = end >= items.length;
  };
  more.onclick = () => {
    const shown = list.children.length;
    openedLists.set(key, shown + Math.max(shown, 10));
    showUpTo(openedLists.get(key));
    list.children[shown].querySelector("a")?.focus();
  };
  showUpTo(openedLists.get(key) ?? size);
  return footer;
}
