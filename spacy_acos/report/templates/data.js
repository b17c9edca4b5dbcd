// The report's data. A review, a quad and a theme are each known by their place in these lists.
const data = JSON.parse(document.getElementById("data").textContent);
const { reviews, quads } = data;
const allReviews = reviews.text.map((_, review) => review);

quads.theme = new Int32Array(quads.review.length).fill(-1);
data.themes.forEach((theme, place) => theme.members.forEach((quad) => (quads.theme[quad] = place)));

const firstQuads = new Int32Array(allReviews.length + 1);
for (const review of quads.review) firstQuads[review + 1]++;
for (const review of allReviews) firstQuads[review + 1] += firstQuads[review];

const countQuads = (review) => firstQuads[review + 1] - firstQuads[review];
const quadsOf = (review) =>
  Array.from({ length: countQuads(review) }, (_, at) => firstQuads[review] + at);
const polarityOf = (quad) => data.polarities[quads.polarity[quad]];
const themeNamed = (name) => data.themes.find((theme) => theme.name === name);

const unlike = (names, name) => (names.includes(name) ? unlike(names, `(${name})`) : name);
const NO_THEME = unlike(
  data.themes.map((theme) => theme.name),
  "(in no theme)",
);
for (const column of data.groups) {
  column.key = `in.${column.name}`;
  column.blank = unlike(column.values, "(empty)");
}
