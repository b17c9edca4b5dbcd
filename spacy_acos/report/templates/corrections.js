// The reader's corrections. They stay in this browser until they are saved as a file of labels.
const STORE = `spacy-acos corrections ${$("#data").dataset.id}`;
// By quad, what was changed. By review, whether it is checked.
const corrections = { edits: {}, checks: {} };

// A browser may refuse storage, and the corrections then last as long as the page is open.
function withStorage(use) {
  try {
    use(localStorage);
  } catch {}
}

const isChecked = (review) => corrections.checks[review] ?? Boolean(reviews.isChecked[review]);
const corrected = (quad) => ({
  sentiment: data.sentiments[quads.sentiment[quad]],
  polarity: polarityOf(quad),
  label: quads.label[quad],
  isStruck: false,
  ...corrections.edits[quad],
});

function keepCorrections() {
  withStorage((storage) => storage.setItem(STORE, JSON.stringify(corrections)));
  drawCorrections();
}

function edit(quad, change) {
  corrections.edits[quad] = { ...corrections.edits[quad], ...change };
  keepCorrections();
  const focused = document.activeElement.id;
  drawReview(readState());
  document.getElementById(focused)?.focus();
}

// In the scheme's own words, such as "5 stars". A second flip gives back the first label.
function flipped(quad) {
  const polarity = corrected(quad).polarity === "negative" ? "positive" : "negative";
  if (corrected(quad).polarity === "positive" && polarityOf(quad) === "neutral")
    return { polarity: "neutral", sentiment: data.sentiments[quads.sentiment[quad]] };
  const like =
    polarityOf(quad) === polarity ? quad : quads.polarity.indexOf(SIDES.indexOf(polarity));
  return { polarity, sentiment: data.sentiments[quads.sentiment[like]] ?? polarity };
}

function editControls(quad) {
  const { label, sentiment, isStruck } = corrected(quad);
  const button = (name, text, change) =>
    Object.assign(element("button", "", text), {
      id: `${name}-${quad}`,
      onclick: () => edit(quad, change()),
    });
  const choices = data.schemes[reviews.scheme[quads.review[quad]]].labels.map(
    (place) => new Option(data.labels[place].name, place, false, place === label),
  );
  const category = Object.assign(element("select", "", ...choices), {
    id: `move-${quad}`,
    ariaLabel: "Category",
    onchange: () => edit(quad, { label: Number(category.value) }),
  });
  return element(
    "p",
    "edits",
    button("strike", isStruck ? "Restore" : "Strike out", () => ({ isStruck: !isStruck })),
    !isStruck && sentiment && button("flip", "Flip", () => flipped(quad)),
    !isStruck && label >= 0 && category,
  );
}

function checkControl(review) {
  const box = Object.assign(element("input"), { type: "checkbox", id: "checked" });
  box.checked = isChecked(review);
  box.onchange = () => {
    corrections.checks[review] = box.checked;
    keepCorrections();
  };
  return element(
    "div",
    "check",
    element("label", "", box, " Checked: this review’s opinions are now right"),
    note("“Save corrections” keeps the checked reviews. The counts change in the next report."),
  );
}

// A line of labels has the text and its quads, and none of the user's other columns.
function labelsOf(review) {
  const characters = [...reviews.text[review]];
  const kept = opinionsOf(review).filter(
    (quad) => !corrected(quad).isStruck && quads.sentEnd[quad] > quads.sentStart[quad],
  );
  const labels = kept.map((quad) => {
    const { label, sentiment } = corrected(quad);
    const fields = { category: data.labels[label]?.label ?? null, sentiment: sentiment || null };
    for (const name of ["aspect", "opinion", "sent"]) {
      const [start, end] = [quads[`${name}Start`][quad], quads[`${name}End`][quad]];
      if (name !== "sent") fields[name] = end ? characters.slice(start, end).join("") : null;
      Object.assign(fields, {
        [`${name}_start`]: end ? start : null,
        [`${name}_end`]: end || null,
      });
    }
    return fields;
  });
  const domain = data.schemes[reviews.scheme[review]].domain || null;
  return { text: reviews.text[review], domain, quads: labels };
}

function saveCorrections() {
  const byText = new Map(allReviews.filter(isChecked).map((r) => [reviews.text[r], labelsOf(r)]));
  const lines = [...byText.values()].map((labels) => `${JSON.stringify(labels)}\n`);
  download("corrections.jsonl", lines, "application/x-ndjson");
}

function drawCorrections() {
  const count = allReviews.filter(isChecked).length;
  const changed = new Set(Object.keys(corrections.edits).map((quad) => quads.review[quad]));
  const waiting = [...changed]
    .filter((review) => !isChecked(review))
    .map((review) => link({ review: String(reviews.number[review]) }, "", reviewName(review)));
  $("#corrections").hidden = !count && !waiting.length;
  $("#save-corrections").disabled = !count;
  fill(
    "#corrections p",
    `${counted(count, "review")} checked.`,
    ...(waiting.length
      ? [" Changed but not checked, so not saved: ", ...joined(waiting, ", ")]
      : []),
  );
}

function createCorrections() {
  withStorage((storage) => Object.assign(corrections, JSON.parse(storage.getItem(STORE))));
  $("#save-corrections").onclick = saveCorrections;
  drawCorrections();
}
