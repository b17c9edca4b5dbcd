// Figures and labels in words.
const SENTIMENTS = {
  negative: "Complaints",
  positive: "Praise",
  neutral: "Neutral remarks",
  request: "Requests",
  none: "No opinion",
  unread: "Not read",
};
const OPINIONS = {
  negative: "Complaint",
  positive: "Praise",
  neutral: "Neutral",
  request: "Request",
};

const NUMBERS = new Intl.NumberFormat("en");
const DAYS = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeZone: "UTC" });
const number = (value) => NUMBERS.format(value);
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const capitalized = (text) => text.replace(/^./u, (first) => first.toUpperCase());
const dayText = (day) => (isNaN(Date.parse(day)) ? day : DAYS.format(Date.parse(day)));
// A right-to-left name would draw the figures and quotation marks beside it into its own order.
const RIGHT_TO_LEFT =
  /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc](?:[^“”:.]*[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc])?(?: \d+\b(?![%,]))?/g;
const isolated = (text) => text.replace(RIGHT_TO_LEFT, "\u2068$&\u2069");
const byName = new Intl.Collator("en", { numeric: true }).compare;

// Only none is 0%, and only all is 100%.
function percent(share) {
  if ((share > 0 && share < 0.00995) || (share > 0.99 && share < 1)) {
    return share < 0.0005 ? "<0.1%" : `${Math.min(100 * share, 99.9).toFixed(1)}%`;
  }
  return `${Math.round(100 * share)}%`;
}

const intervalText = ({ low, high }) => `(${percent(low).replace("%", "")}–${percent(high)})`;

// `stars` is a number, or a range with one end left open, such as "..2".
function starsFilterText(stars) {
  const [least, most] = stars.split("..");
  if (!(least || most) || isNaN(least) || isNaN(most ?? 0)) return `Stars: ${stars}`;
  if (least && most) return `${least} to ${counted(Number(most), "star")}`;
  if (most === undefined) return counted(Number(least), "star");
  return least
    ? `${counted(Number(least), "star")} or more`
    : `${counted(Number(most), "star")} or fewer`;
}
