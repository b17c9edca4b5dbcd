// The table of categories.
function drawCategories(entries, state) {
  const entryOf = (name, polarity) =>
    entries.find(({ subject }) => subject.name === name && subject.polarity === polarity);
  const sides = SIDES.filter((p) => entries.some(({ subject }) => subject.polarity === p));
  const complaints = (name) => entryOf(name, "negative")?.count ?? 0;
  const names = [...new Set(entries.map(({ subject }) => subject.name))];
  names.sort((a, b) => complaints(b) - complaints(a));
  const top = highest(entries.map((entry) => entry.share));
  const cell = (entry, polarity) => {
    if (!entry) return element("td", `${polarity} muted`, "–");
    const count = countLink(
      stateOf(entry.subject, state),
      entry.count,
      counted(entry.count, "review"),
    );
    const share = polarity === "neutral" && sides.length > 1 ? null : entry.share;
    return element(
      "td",
      polarity,
      element("div", "measure", shareText(share), count, shareBar(share, top, polarity)),
    );
  };
  const body = element("tbody");
  const paging = paged("categories", body, names, 10, (name) =>
    row(
      link({ ...state, category: name }, "name", name),
      ...sides.map((p) => cell(entryOf(name, p), p)),
    ),
  );
  const head = element("div", "card-head", element("h2", "", "By category"));
  const headings = sides.map((polarity) =>
    polarity === "neutral" ? "Neutral" : SENTIMENTS[polarity],
  );
  fill("#categories", head, table(["Category", ...headings], body), paging);
  $("#categories").hidden = !names.length;
}
