// Draws the view that the URL names, and follows links within the page.
let drawnView;

function drawTabs(state, isList, count) {
  const overview = asOverview(state.sentiment === "unread" ? { ...state, sentiment: "" } : state);
  const tab = (name, to, isOn) =>
    Object.assign($(name), { href: hrefOf(to), ariaCurrent: isOn ? "page" : null });
  tab("#overview-tab", overview, !isList);
  tab("#reviews-tab", asList(state), isList);
  fill("#reviews-tab", `Read ${counted(count, "review")}`);
  if (drawnView) fill("#announcement", `${counted(count, "review")} in this view`);
}

function drawView(state) {
  const selection = select(state);
  const isList =
    state.view === "reviews" ||
    state.sentiment === "unread" ||
    (!selection.found.length && hasAny(state, FILTERS));
  drawFilters(state);
  drawTabs(state, isList, selection.found.length);
  $("#overview").hidden = isList;
  $("#reviews").hidden = !isList;
  drawLatest(state);
  $("#latest").hidden ||= isList;
  drawFindings(state, isList);
  if (isList) return drawReviews(state, selection);
  const measured = select(measureOf(state));
  drawAsked(state);
  drawSubjects(state, selection);
  drawGroups(state, measured);
  drawTrend(state, measured);
  drawMatrix(state);
}

function draw() {
  const state = readState();
  const view = { ...state, review: "" };
  // Opening a review leaves the view alone, so that focus can return to its quote.
  if (hrefOf(view) !== drawnView) drawView(view);
  drawnView = hrefOf(view);
  drawReview(state);
}

function followLink(event) {
  const target = event.target.closest("a[href^='#']");
  if (!target || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  if (target.id === "skip") return $("main").focus();
  const state = Object.fromEntries(new URLSearchParams(target.hash.slice(1)));
  go(state, { note: state.review ? { isOpenedHere: true } : null });
  if (state.review || target.closest("nav")) return;
  if (target.matches(".sorter")) return $(`#${target.id}`).focus({ preventScroll: true });
  scrollTo(0, 0);
  $("main").focus({ preventScroll: true });
}

async function copyLink() {
  try {
    await navigator.clipboard.writeText(location.href);
  } catch {
    return prompt("Copy this link:", location.href);
  }
  fill("#announcement", "The link is copied. Send the report’s file with it.");
  fill("#copy", "Copied");
  setTimeout(() => fill("#copy", "Copy link"), 2000);
}

drawHeader();
createFilters();
createReview();
createCorrections();
$("#copy").onclick = copyLink;
$("#save").onclick = saveCsv;
$("#print").onclick = () => print();
addEventListener("click", followLink);
for (const change of ["popstate", "statechange"]) addEventListener(change, draw);
draw();
