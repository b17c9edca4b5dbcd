// Draws the view that the URL names, and follows links within the page.
let drawnView;

function drawTabs(state, isList, count) {
  const overview = asOverview(state.sentiment === "unread" ? { ...state, sentiment: "" } : state);
  Object.assign($("#overview-tab"), {
    href: hrefOf(overview),
    ariaCurrent: isList ? null : "page",
  });
  Object.assign($("#reviews-tab"), {
    href: hrefOf(asList(state)),
    ariaCurrent: isList ? "page" : null,
  });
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
  if (isList) return drawReviews(state, selection);
  const measured = select(measureOf(state));
  drawFindings(state);
  drawSubjects(state, selection);
  drawGroups(state, measured);
  drawTrend(state, measured);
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
  const state = Object.fromEntries(new URLSearchParams(target.hash.slice(1)));
  go(state, { note: state.review ? { isOpenedHere: true } : null });
  if (state.review || target.closest("nav")) return;
  scrollTo(0, 0);
  $($("#reviews").hidden ? "#overview" : "#reviews").focus({ preventScroll: true });
}

drawHeader();
createFilters();
createGroups();
createTrend();
createReview();
$("#save").onclick = saveCsv;
$("#print").onclick = () => print();
addEventListener("click", followLink);
for (const change of ["popstate", "statechange"]) addEventListener(change, draw);
draw();
