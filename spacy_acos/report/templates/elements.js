// Parts that every section uses. Text only ever reaches the page as text nodes.
const $ = (selector) => document.querySelector(selector);
const present = (children) => children.filter((child) => child);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of present(children)) node.append(child);
  return node;
}

const fill = (selector, ...children) => $(selector).replaceChildren(...present(children));
const note = (...children) => element("p", "note", ...children);
const joined = (parts, separator) =>
  present(parts)
    .flatMap((part) => [separator, part])
    .slice(1);

function styled(node, style) {
  Object.assign(node.style, style);
  return node;
}

function link(state, className, ...children) {
  return Object.assign(element("a", className, ...children), { href: hrefOf(state) });
}

function countLink(state, count, label = number(count)) {
  return count ? link(asList(state), "count", label) : label;
}

function shareText(share) {
  if (!share) return null;
  const interval = element("span", "muted", intervalText(share));
  return element("span", "share", element("b", "", percent(share.value)), " ", interval);
}

// `top` is the share that fills the bar's whole width.
function shareBar(share, top, polarity) {
  if (!share) return null;
  const along = (value) => `${(100 * value) / top}%`;
  const bar = styled(element("span", "fill"), { width: along(share.value) });
  const interval = element("span", "interval");
  styled(interval, { left: along(share.low), width: along(share.high - share.low) });
  return element("div", `bar ${polarity}`, bar, interval);
}

const highest = (shares) => shares.reduce((top, share) => Math.max(top, share?.high ?? 0), 0.001);

function table(headings, body) {
  const head = element("tr", "", ...headings.map((heading) => element("th", "", heading)));
  return element("table", "", element("thead", "", head), body);
}

const row = (heading, ...cells) =>
  element("tr", "", Object.assign(element("th", "", heading), { scope: "row" }), ...cells);

function download(name, parts, type) {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  Object.assign(element("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

// How far each list was opened, so that Back returns to the same place.
const openedLists = new Map();

// Long lists are drawn a part at a time, which keeps a large report quick.
function paged(name, list, items, size, draw) {
  const key = `${name} ${hrefOf({ ...readState(), review: "", sort: "" })}`;
  const [more, status] = [element("button", "", "Show more"), element("span", "muted")];
  const footer = element("p", "paging", more, status);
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
