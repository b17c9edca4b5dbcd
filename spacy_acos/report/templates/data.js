// The report's data. A review and a quad are each known by their place in these lists.
const data = JSON.parse(document.getElementById("data").textContent);
const { reviews, quads } = data;
const allReviews = reviews.text.map((_, review) => review);
const unlike = (names, name) => (names.includes(name) ? unlike(names, `(${name})`) : name);
const namesOf = (things) => things.map(({ name }) => name);

// A list with few distinct values comes as those, and as each entry's place among them.
const decoded = ({ values, places }, blank) => places.map((place) => values[place] ?? blank);
for (const field of ["polarity", "sentiment", "category", "label"])
  quads[field] = decoded(quads[field]);
reviews.domain = decoded(reviews.domain);
for (const column of data.groups) {
  column.key = `in.${column.name}`;
  column.blank = unlike(column.values, "(empty)");
  column.cells = decoded(column, column.blank);
}

// A topic has an entry for each polarity. Filters know it, and its points, by name.
const topics = data.topics.filter(({ polarity }) => polarity !== "request");
const NO_TOPIC = unlike(namesOf(data.topics), "(in no topic)");
const NO_POINT = unlike(namesOf(data.topics.flatMap(({ points }) => points)), "(other)");
quads.topic = quads.review.map(() => NO_TOPIC);
quads.point = quads.review.map(() => NO_POINT);
for (const { name, members, points } of data.topics) {
  for (const quad of members) quads.topic[quad] = name;
  for (const point of points) for (const quad of point.members) quads.point[quad] = point.name;
}
const topicOf = (quad) => quads.topic[quad] !== NO_TOPIC && quads.topic[quad];

// Answers are by review, the best to quote first.
for (const topic of data.asked) {
  topic.answers = new Map(topic.answers.map(([at, verdict, quote]) => [at, { verdict, quote }]));
  topic.members = new Set(topic.members);
}
const askedOf = (name) => data.asked.find((topic) => topic.name === name);

const SIDES = ["negative", "positive", "neutral"];
const PIECES = ["sent", "aspect", "opinion", "referent"];
const rangeOf = (quad, name) => [quads[`${name}Start`][quad], quads[`${name}End`][quad]];
const quadsByReview = Map.groupBy(quads.review.keys(), (quad) => quads.review[quad]);
const quadsOf = (review) => quadsByReview.get(review) ?? [];
// What a review asks for is among its quads, but is not one of the model's opinions.
const opinionsOf = (review) => quadsOf(review).filter((quad) => quads.polarity[quad] !== "request");
