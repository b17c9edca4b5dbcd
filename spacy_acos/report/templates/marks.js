// A review's text with its opinions marked.
const LONGEST_EXCERPT = 320;

// Python counts characters, and JavaScript counts an emoji as two.
function offsetsIn(text) {
  if (!/[\ud800-\udbff]/.test(text)) return (offset) => offset;
  const offsets = [0];
  for (const character of text) offsets.push(offsets.at(-1) + character.length);
  return (offset) => offsets[offset];
}

function placeQuads(review, chosen) {
  const convert = offsetsIn(reviews.text[review]);
  return chosen.map((quad) => {
    const [sent, aspect, opinion, referent] = PIECES.map((name) => {
      const [start, end] = rangeOf(quad, name);
      return (end || name === "sent") && { start: convert(start), end: convert(end) };
    });
    return { quad, sent, aspect, opinion, referent, main: opinion || aspect || sent };
  });
}

function marksOf(placed) {
  return placed.flatMap(({ quad, sent, aspect, referent, main }, at) => {
    const kind = `${main === sent ? "implied" : "opinion"} ${quads.polarity[quad]}`;
    const judged = aspect || referent;
    return present([judged && { ...judged, kind: "aspect" }, { ...main, kind, number: at + 1 }]);
  });
}

const searchMarks = (text, search) =>
  hitsIn(text, searchPatterns(search, "giu")).map((hit) => ({ ...hit, kind: "found" }));

// Marks may overlap, so the text is cut at every edge and each piece takes all that cover it.
function markedText(text, { start, end }, allMarks) {
  const marks = allMarks.filter((mark) => mark.start < end && mark.end > start);
  const edges = marks.flatMap((mark) => [Math.max(mark.start, start), Math.min(mark.end, end)]);
  const cuts = [...new Set([start, end, ...edges])].sort((a, b) => a - b);
  return cuts.slice(1).map((to, at) => {
    const covering = marks.filter((mark) => mark.start <= cuts[at] && mark.end >= to);
    const piece = text.slice(cuts[at], to);
    if (!covering.length) return piece;
    const className = [...new Set(covering.map(({ kind }) => kind))].join(" ");
    const node = element("mark", { className }, piece);
    const numbers = covering.filter((mark) => mark.number && mark.end === to);
    if (numbers.length) node.dataset.numbers = numbers.map((mark) => mark.number);
    return node;
  });
}

// The part of a long range that lies around `focus`, in whole words.
function shortened(text, range, focus) {
  if (range.end - range.start <= LONGEST_EXCERPT) return range;
  let start = Math.max(range.start, focus.start - LONGEST_EXCERPT / 2);
  let end = Math.min(range.end, start + LONGEST_EXCERPT);
  if (start > range.start) start += text.slice(start, focus.start).search(/\s/) + 1;
  if (end < range.end) end += Math.max(0, text.slice(end, end + 30).search(/\s/));
  return { start, end, isCutBefore: start > range.start, isCutAfter: end < range.end };
}

const SENTENCES = new Intl.Segmenter("en", { granularity: "sentence" });

function sentenceAround(text, { start, end }) {
  const { index, segment } = SENTENCES.segment(text).containing(start);
  return { start: index, end: Math.max(end, index + segment.trimEnd().length) };
}

// The sentences of the chosen quads and of their referents, or else the one that gives an answer.
function quotedRanges(review, chosen, state) {
  const text = reviews.text[review];
  // An opinion whose words were removed from the review has no sentence.
  const placed = placeQuads(review, chosen).filter(({ sent }) => sent.end > sent.start);
  const ranges = placed.flatMap(({ sent, main, referent }) => [
    referent && shortened(text, sentenceAround(text, referent), referent),
    shortened(text, sent, main),
  ]);
  const [start, end] = askedOf(state.asked)?.answers.get(review)?.quote?.map(offsetsIn(text)) ?? [];
  return present(ranges.length ? ranges : [end && shortened(text, { start, end }, { start })]);
}

// Each quoted sentence once. Where there is none, the review's start or a search's hit.
function excerpt(review, chosen, state) {
  const text = reviews.text[review];
  if (!text.trim()) return element("i.muted", "This review has no text.");
  const placed = placeQuads(review, chosen.length || state.asked ? chosen : opinionsOf(review));
  const hits = searchMarks(text, state.search ?? "");
  const wanted = quotedRanges(review, chosen, state);
  if (!wanted.length)
    wanted.push(shortened(text, { start: 0, end: text.length }, hits[0] ?? { start: 0 }));
  const ranges = [];
  for (const range of wanted.sort((a, b) => a.start - b.start)) {
    const last = ranges.at(-1);
    if (!last || text.slice(last.end, range.start).trim()) ranges.push({ ...range });
    else if (range.end > last.end)
      Object.assign(last, { end: range.end, isCutAfter: range.isCutAfter });
  }
  const marks = [...marksOf(placed), ...hits];
  return ranges.flatMap((range, at) => [
    (at || range.isCutBefore) && " … ",
    markedText(text, range, marks),
    at === ranges.length - 1 && range.isCutAfter && " …",
  ]);
}

function quote(state, review, chosen) {
  const opened = { ...state, review: String(reviews.number[review]) };
  const properties = { className: "quote", title: "Read the whole review", dir: "auto" };
  return link(opened, properties, excerpt(review, chosen, state));
}
