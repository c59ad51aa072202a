// @ts-check
// Reads the embedded data and builds the page.

/** @param {string} id */
function embedded(id) {
  return JSON.parse(byId(id).textContent || "");
}

/** @returns {Profile} */
function readProfile() {
  /** @type {Summary} */
  const summary = embedded("summary-data");
  /** @type {RowData} */
  const rows = embedded("row-data");
  for (const key of /** @type {const} */ (["kernels", "transfers", "other_commands", "ranges"])) {
    rows[key].forEach((extras, at) => Object.assign(summary[key][at], extras));
  }
  const kernelRows = new Map();
  summary.kernels.forEach(({ name }, row) => {
    if (!kernelRows.has(name)) kernelRows.set(name, row);
  });
  return { summary, rows, code: embedded("code-data"), kernelRows };
}

/** @param {Profile} profile */
function showPage(profile) {
  const timeline = new Timeline(profile, embedded("timeline-data"));
  setUpTheme(() => timeline.changed());
  const flame = new FlameGraph(profile, embedded("flame-data"));
  const showLine = showLines(profile, (text) => flame.find(text));
  showOverview(profile, { timeline, showLine });
  showTimeSplit(profile.summary, timeline);
  showTables(profile);
  setUpKernelView(profile, timeline);
  fill(byId("colophon"), `Written by gputap ${profile.rows.version}`);
  return timeline;
}

// Named, for the browser's console and the tests.
const pageTimeline = showPage(readProfile());
