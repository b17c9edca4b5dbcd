// What the file holds, whatever the filters.
function drawHeader() {
  const whole = without({}, KEYS);
  const total = (sentiment, describe) => {
    const state = { ...whole, sentiment };
    const count = select(state).found.length;
    return (
      (count || sentiment !== "unread") &&
      element("span", "", countLink(state, count, describe(count)))
    );
  };
  const days = present(reviews.date).sort();
  fill(
    "#totals",
    ...joined(
      [
        partTexts.length && element("b", "", isolated(`Only where ${partTexts.join(", ")}`)),
        total("", (count) => counted(count, "review")),
        days.length && element("span", "", `${dayText(days[0])} to ${dayText(days.at(-1))}`),
        total("none", (count) => `${number(count)} with no opinion`),
        total("unread", (count) => `${number(count)} more not read, for their language`),
      ],
      " · ",
    ),
  );
  const badRows =
    data.badRows && `Left out, as unreadable: ${counted(data.badRows, "row")} of the file.`;
  fill(
    "#notices",
    ...present([...data.notices, badRows]).map((notice) => element("p", "", notice)),
  );
  $("#stars-help").hidden = ![...topics, ...data.categories].some((subject) => subject.stars);
}
