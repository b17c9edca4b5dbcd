// What a search asks for. Every term must occur, and a term is words or phrases with OR between.

// These scripts put no space after a word, so a word may be any run of their letters.
const UNSPACED = ["Han", "Hiragana", "Katakana", "Hangul", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => `\\p{Script_Extensions=${script}}`)
  .join("");
const LETTER = `(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])`;
const IS_LETTER = new RegExp(`^${LETTER}$`, "u");

// A star stands for the rest of a word. Straight and curly apostrophes are alike.
function wordPattern(word) {
  const [first, last] = [[...word][0], [...word].at(-1)];
  const forms = [...new Set([word.normalize("NFC"), word.normalize("NFD")])].map((form) =>
    form
      .replace(/[\\^$.+?()[\]{}|/]/g, "\\$&")
      .replace(/['’]/g, "['’]")
      .replace(/\s+/g, "\\s+")
      .replace(/\*+/g, word.replaceAll("*", "") ? `${LETTER}{0,30}` : "\\*"),
  );
  const before = IS_LETTER.test(first) || first === "*" ? `(?<!${LETTER})` : "";
  return `${before}(?:${forms.join("|")})${IS_LETTER.test(last) ? `(?!${LETTER})` : ""}`;
}

function searchPatterns(search, flags = "iu") {
  const terms = [];
  let isAlternative = false;
  for (const [typed, phrase] of search.matchAll(/["“]([^"”]+)["”]|[^\s"“”]+/g)) {
    const word = (phrase ?? typed).trim();
    if (typed === "OR" && terms.length) isAlternative = true;
    else if (word) {
      if (!isAlternative) terms.push([]);
      terms.at(-1).push(wordPattern(word));
      isAlternative = false;
    }
  }
  return terms.map((alternatives) => new RegExp(alternatives.join("|"), flags));
}

const hitsIn = (text, patterns) =>
  patterns.flatMap((pattern) =>
    [...text.matchAll(pattern)].map(({ index, 0: hit }) => ({
      start: index,
      end: index + hit.length,
    })),
  );

// An opinion is about a word that is in its terms or its referent. With no aspect, the word may
// be anywhere in its sentence, unless another opinion has it.
function aboutTest(search) {
  const patterns = searchPatterns(search, "giu");
  let last = {};
  const quadsAbout = (review) => {
    if (reviews.id[review] === search.trim()) return quadsOf(review);
    const placed = placeQuads(review, quadsOf(review));
    return hitsIn(reviews.text[review], patterns).flatMap((hit) => {
      const holds = (range) => range && range.start < hit.end && hit.start < range.end;
      const named = placed.filter((one) => [one.aspect, one.opinion, one.referent].some(holds));
      const near = placed.filter(({ aspect, sent }) => !aspect && holds(sent));
      return (named.length ? named : near).map(({ quad }) => quad);
    });
  };
  return (quad) => {
    const review = quads.review[quad];
    if (last.review !== review) last = { review, about: quadsAbout(review) };
    return last.about.includes(quad);
  };
}
