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
    const [sent, aspect, opinion] = ["sent", "aspect", "opinion"].map((name) => {
      const [start, end] = [quads[`${name}Start`][quad], quads[`${name}End`][quad]];
      return (end || name === "sent") && { start: convert(start), end: convert(end) };
    });
    return { quad, sent, aspect, opinion, main: opinion || aspect || sent };
  });
}

function marksOf(placed) {
  return placed.flatMap(({ quad, sent, aspect, main }, at) => {
    const kind = `${main === sent ? "implied" : "opinion"} ${polarityOf(quad)}`;
    return present([aspect && { ...aspect, kind: "aspect" }, { ...main, kind, number: at + 1 }]);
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
    const node = element("mark", [...new Set(covering.map((mark) => mark.kind))].join(" "), piece);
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

// The sentences of the chosen quads, each once. With none chosen, the start or a search's hit.
function excerpt(review, chosen, search = "") {
  const text = reviews.text[review];
  if (!text.trim()) return [element("i", "muted", "This review has no text.")];
  const placed = placeQuads(review, chosen.length ? chosen : opinionsOf(review));
  const hits = searchMarks(text, search);
  // An opinion whose words were removed from the review has no sentence.
  const quoted = placed.filter(({ sent }) => chosen.length && sent.end > sent.start);
  const wanted = quoted.length
    ? quoted.map(({ sent, main }) => shortened(text, sent, main))
    : [shortened(text, { start: 0, end: text.length }, hits[0] ?? { start: 0 })];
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
    ...markedText(text, range, marks),
    at === ranges.length - 1 && range.isCutAfter && " …",
  ]);
}

function quote(state, review, chosen) {
  const opened = { ...state, review: String(reviews.number[review]) };
  const node = link(opened, "quote", ...excerpt(review, chosen, state.search));
  return Object.assign(node, { title: "Read the whole review", dir: "auto" });
}
