// The report's data. A review, a quad and a topic are each known by their place in these lists.
const data = JSON.parse(document.getElementById("data").textContent);
const { reviews, quads } = data;
const allReviews = reviews.text.map((_, review) => review);

// A topic has an entry for each polarity. Filters know it, and its points, by name.
quads.topic = new Array(quads.review.length).fill("");
quads.point = [...quads.topic];
for (const { name, members, points } of data.topics) {
  for (const quad of members) quads.topic[quad] = name;
  for (const point of points) for (const quad of point.members) quads.point[quad] = point.name;
}

// Answers are by review, the best to quote first.
for (const topic of data.asked) {
  topic.answers = new Map(topic.answers.map(([at, verdict, quote]) => [at, { verdict, quote }]));
  topic.members = new Set(topic.members);
}
const askedOf = (name) => data.asked.find((topic) => topic.name === name);

const firstQuads = new Int32Array(allReviews.length + 1);
for (const review of quads.review) firstQuads[review + 1]++;
for (const review of allReviews) firstQuads[review + 1] += firstQuads[review];

const PIECES = ["sent", "aspect", "opinion", "referent"];
const rangeOf = (quad, name) => [quads[`${name}Start`][quad], quads[`${name}End`][quad]];
const polarityOf = (quad) => data.polarities[quads.polarity[quad]];
const quadsOf = (review) =>
  Array.from(
    { length: firstQuads[review + 1] - firstQuads[review] },
    (_, at) => firstQuads[review] + at,
  );
// What a review asks for is among its quads, but is not one of the model's opinions.
const opinionsOf = (review) => quadsOf(review).filter((quad) => polarityOf(quad) !== "request");
const SIDES = data.polarities.filter((polarity) => polarity !== "request");
const topics = data.topics.filter(({ polarity }) => polarity !== "request");
const topicOf = (name, polarity) =>
  data.topics.find((topic) => topic.name === name && topic.polarity === polarity);

const unlike = (names, name) => (names.includes(name) ? unlike(names, `(${name})`) : name);
const NO_TOPIC = unlike(
  data.topics.map((topic) => topic.name),
  "(in no topic)",
);
const NO_POINT = unlike([...new Set(quads.point)], "(other)");
for (const column of data.groups) {
  column.key = `in.${column.name}`;
  column.blank = unlike(column.values, "(empty)");
}
