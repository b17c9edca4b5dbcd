// The reader's corrections. They stay in this browser until they are saved as a file of labels.
const STORE = "spacy-acos review ";
// By a hash of the review's text, so that they hold in the next report: `edits` by quad, and
// `check`, which has the box's state and the quads that it was set for.
const corrections = new Map();
const storeKeys = [];

function hashOf(text) {
  let [a, b] = [text.length, 1];
  for (let at = 0; at < text.length; at++) {
    a = Math.imul(a ^ text.charCodeAt(at), 0x01000193);
    b = Math.imul((b ^ (b >>> 15)) + text.charCodeAt(at), 0x9e3779b1);
  }
  return `${a} ${b}`;
}

const storeKey = (review) => (storeKeys[review] ??= STORE + hashOf(reviews.text[review]));
const workOn = (review) => (corrections.size && corrections.get(storeKey(review))) || {};
// A quad's place in the lists differs from report to report, so it is known by what it says.
const quadKey = (quad) =>
  ["aspect", "opinion", "sent"]
    .flatMap((name) => rangeOf(quad, name))
    .concat(quads.label[quad], quads.sentiment[quad])
    .join();
const quadKeys = (review) => opinionsOf(review).map(quadKey).sort().join("\n");
const editOf = (quad) => workOn(quads.review[quad]).edits?.[quadKey(quad)];

// A browser may refuse storage, and the corrections then last as long as the page is open.
function withStorage(use) {
  try {
    use(localStorage);
  } catch {}
}

function isChecked(review) {
  const { check } = workOn(review);
  return check && check.quads === quadKeys(review) ? check.isOn : !!reviews.isChecked[review];
}

const corrected = (quad) => ({
  sentiment: quads.sentiment[quad],
  polarity: quads.polarity[quad],
  label: quads.label[quad],
  isStruck: false,
  ...editOf(quad),
  hasReferent: quads.referentEnd[quad] > 0 && !editOf(quad)?.isUnlinked,
});

function keepCorrections(review, change) {
  const work = { ...workOn(review), ...change };
  corrections.set(storeKey(review), work);
  withStorage((storage) => storage.setItem(storeKey(review), JSON.stringify(work)));
  drawCorrections();
}

function edit(quad, change) {
  const review = quads.review[quad];
  // Edits of quads that are gone are dropped, or a later correction could bring them back.
  const edits = Object.fromEntries(opinionsOf(review).map((one) => [quadKey(one), editOf(one)]));
  edits[quadKey(quad)] = { ...editOf(quad), ...change };
  keepCorrections(review, { edits });
  const focused = document.activeElement.id;
  drawReview(readState());
  document.getElementById(focused)?.focus();
}

// In the scheme's own words, such as "5 stars". A second flip gives back the first label.
function flipped(quad) {
  const polarity = corrected(quad).polarity === "negative" ? "positive" : "negative";
  if (corrected(quad).polarity === "positive" && quads.polarity[quad] === "neutral")
    return { polarity: "neutral", sentiment: quads.sentiment[quad] };
  const like = quads.polarity[quad] === polarity ? quad : quads.polarity.indexOf(polarity);
  return { polarity, sentiment: quads.sentiment[like] ?? polarity };
}

function editControls(quad) {
  const { label, sentiment, isStruck, hasReferent } = corrected(quad);
  const button = (name, text, change) =>
    element("button", { id: `${name}-${quad}`, onclick: () => edit(quad, change()) }, text);
  const names = new Map(data.schemes[reviews.domain[quads.review[quad]]]);
  // It may have been moved to a category that only an earlier report offered.
  if (!names.has(label)) names.set(label, label);
  const choices = [...names].map(([one, name]) => new Option(name, one, false, one === label));
  const category = element("select", { id: `move-${quad}`, ariaLabel: "Category" }, choices);
  category.onchange = () => edit(quad, { label: category.value });
  const relink = () => ({ isUnlinked: hasReferent });
  const referent = button("link", hasReferent ? "Not about that" : "Link again", relink);
  return element(
    "p.edits",
    button("strike", isStruck ? "Restore" : "Strike out", () => ({ isStruck: !isStruck })),
    !isStruck && sentiment && button("flip", "Flip", () => flipped(quad)),
    !isStruck && [quads.referentEnd[quad] && referent, label && category],
  );
}

function checkControl(review) {
  const box = element("input", { type: "checkbox", id: "checked", checked: isChecked(review) });
  box.onchange = () =>
    keepCorrections(review, { check: { isOn: box.checked, quads: quadKeys(review) } });
  return element(
    "div.check",
    element("label", box, " Checked: this review’s opinions are now right"),
    note("“Save corrections” keeps the checked reviews. The counts change in the next report."),
  );
}

// A line of labels has the text and its quads, and none of the user's other columns.
function labelsOf(review) {
  const characters = [...reviews.text[review]];
  const isKept = (quad) => !corrected(quad).isStruck && quads.sentEnd[quad] > quads.sentStart[quad];
  const kept = opinionsOf(review).filter(isKept);
  const labels = kept.map((quad) => {
    const { label, sentiment, hasReferent } = corrected(quad);
    const fields = { category: label || null, sentiment: sentiment || null };
    for (const name of PIECES) {
      const [start, end] = name !== "referent" || hasReferent ? rangeOf(quad, name) : [];
      if (name !== "sent") fields[name] = end ? characters.slice(start, end).join("") : null;
      [fields[`${name}_start`], fields[`${name}_end`]] = end ? [start, end] : [null, null];
    }
    return fields;
  });
  return { text: reviews.text[review], domain: reviews.domain[review] || null, quads: labels };
}

function saveCorrections() {
  const byText = new Map(allReviews.filter(isChecked).map((r) => [reviews.text[r], labelsOf(r)]));
  const lines = [...byText.values()].map((labels) => `${JSON.stringify(labels)}\n`);
  download("corrections.jsonl", lines, "application/x-ndjson");
}

function drawCorrections() {
  const count = allReviews.filter(isChecked).length;
  const isChanged = (review) =>
    workOn(review).check?.isOn || (workOn(review).edits && opinionsOf(review).some(editOf));
  const changed = new Map(allReviews.filter(isChanged).map((r) => [reviews.text[r], r]));
  const waiting = [...changed.values()]
    .filter((review) => !isChecked(review))
    .map((review) => link({ review: String(reviews.number[review]) }, reviewName(review)));
  $("#corrections").hidden = !count && !waiting.length;
  $("#save-corrections").disabled = !count;
  const lead = waiting.length && " Changed but not checked, so not saved: ";
  fill("#corrections p", `${counted(count, "review")} checked.`, lead, joined(waiting, ", "));
}

function createCorrections() {
  withStorage((storage) => {
    for (const [key, work] of Object.entries(storage))
      if (key.startsWith(STORE)) corrections.set(key, JSON.parse(work));
  });
  $("#save-corrections").onclick = saveCorrections;
  drawCorrections();
}
