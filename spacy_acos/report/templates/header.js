// What the page leads with: what the file holds, and what is new or worse in the latest period.
const MOST_NEW = 8;

function drawHeader() {
  const whole = without({}, KEYS);
  const total = (sentiment, describe) => {
    const state = { ...whole, sentiment };
    const count = select(state).found.length;
    const isShown = count || sentiment !== "unread";
    return isShown && element("span", countLink(state, count, describe(count)));
  };
  const days = present(reviews.date).sort();
  const totals = [
    partTexts.length && element("b", isolated(`Only where ${partTexts.join(", ")}`)),
    total("", (count) => counted(count, "review")),
    days.length && element("span", `${dayText(days[0])} to ${dayText(days.at(-1))}`),
    total("none", (count) => `${number(count)} with no opinion`),
    total("unread", (count) => `${number(count)} more not read, for their language`),
  ];
  fill("#totals", joined(totals, " · "));
  const badRows = `Left out, as unreadable: ${counted(data.badRows, "row")} of the file.`;
  const notices = data.notices
    .concat(data.badRows ? badRows : [])
    .map((text) => element("p", text));
  fill("#notices", notices);
  $("#stars-help").hidden = ![...topics, ...data.categories].some((subject) => subject.stars);
}

function newLinks() {
  const { first, last } = data.latest ?? {};
  const firstSeen = (data.latest?.new ?? []).map(({ theme, point, reviews: count }) => ({
    name: present([theme, point]).join(": "),
    state: { topic: theme, point, sentiment: "negative", from: first, to: last },
    count,
  }));
  const added = [...new Set(topics.filter(({ isNew }) => isNew).map(({ name }) => name))].map(
    (topic) => ({ name: topic, state: { topic } }),
  );
  const line = (lead, entries) => {
    const links = entries.slice(0, MOST_NEW).map(({ name, state, count }) => {
      const read = countLink(state, count ?? select(state).found.length);
      return element("span", element("bdi", name), " ", read);
    });
    const end = entries.length > MOST_NEW ? " and others." : ".";
    return links.length && element("p", badge("new"), ` ${lead}: `, joined(links, ", "), end);
  };
  return present([
    line("Complaints that nobody made before", firstSeen),
    line("Topics that the last report did not have", added),
  ]);
}

function drawLatest(state) {
  const lines = hasAny(state, FILTERS) ? [] : newLinks();
  const { latest } = data;
  $("#latest").hidden = hasAny(state, FILTERS) || !(latest || lines.length);
  if ($("#latest").hidden) return;
  if (!latest) return fill("#latest", element("h2", "Since the last report"), lines);
  const { reviews: count, out_of: size } = latest.complaints;
  const total = countOutOf(
    "Complaints in ",
    during({ sentiment: "negative" }, latest),
    count,
    size,
  );
  const worse = data.findings.filter(isWorseNow);
  const name = `${data.unit === "week" ? "week of " : ""}${latest.name}`;
  const heading = element("h2", `Latest: ${name}${latest.is_complete ? "" : ", so far"}`);
  fill(
    "#latest",
    element("div.card-head", heading, total),
    byPlace(worse).map(findingCard),
    lines,
    !worse.length && note("There is not enough evidence that anything has got worse."),
  );
}
