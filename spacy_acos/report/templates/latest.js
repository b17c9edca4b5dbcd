// What the page leads with: what is new, or worse in the latest period.
const MOST_NEW = 8;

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
      return element("span", "", element("bdi", "", name), " ", read);
    });
    const end = entries.length > MOST_NEW ? " and others." : ".";
    return (
      links.length && element("p", "", badge("new"), ` ${lead}: `, ...joined(links, ", "), end)
    );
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
  if (!latest) return fill("#latest", element("h2", "", "Since the last report"), ...lines);
  const { reviews: count, out_of: size } = latest.complaints;
  const period = during({}, latest);
  const share = shareOf(count, size);
  const total = note(
    "Complaints in ",
    countLink({ ...period, sentiment: "negative" }, count),
    " of ",
    countLink(period, size, counted(size, "review")),
    ...(share ? [", ", shareText(share)] : []),
  );
  const worse = data.findings.filter(isWorseNow);
  const name = `${data.unit === "week" ? "week of " : ""}${latest.name}`;
  const heading = element("h2", "", `Latest: ${name}${latest.is_complete ? "" : ", so far"}`);
  fill(
    "#latest",
    element("div", "card-head", heading, total),
    ...byPlace(worse).map(findingCard),
    ...lines,
    !worse.length && note("There is not enough evidence that anything has got worse."),
  );
}
