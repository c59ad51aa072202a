// @ts-check
// The top of the page: what ran, what went wrong with the recording, and the answer.

const DEVICE_NAMES_IN_VIEW = 3;

/**
 * Without the directories of absolute paths, which the table of processes has.
 * @param {Summary} summary
 */
function commandLine(summary) {
  if (summary.block) return summary.block;
  const [first] = [...summary.launches, ...summary.processes];
  return first && first.argv.length ? first.argv.map((word) => word.replace(/^\/.*\/(?=.)/, "")).join(" ") : "Profile";
}

/** @param {Summary} summary */
function headline(summary) {
  const used = summary.devices.filter((device) => device.commands);
  const names = [...new Set(used.map((device) => device.name))].map((name) => {
    const count = used.filter((device) => device.name === name).length;
    return `${count > 1 ? `${asCount(count)} × ` : ""}${name || "unknown device"}`;
  });
  const hosts = summary.hosts.length === 1 ? summary.hosts[0].name : counted(summary.hosts.length, "host");
  const facts = [
    ...names.slice(0, DEVICE_NAMES_IN_VIEW),
    names.length > DEVICE_NAMES_IN_VIEW && counted(names.length - DEVICE_NAMES_IN_VIEW, "more model"),
    summary.processes.length && `${counted(summary.processes.length, "process", "processes")} on ${hosts}`,
    summary.start_unix_ns && new Date(summary.start_unix_ns / 1e6).toLocaleString(),
  ];
  const title = commandLine(summary);
  return element(
    "div",
    having(element("h1", title), { title }),
    element("p.quiet", facts.filter(Boolean).join(" · ")),
    ...summary.local_settings.map((sentence) => element("p.quiet", sentence)),
  );
}

/** @param {string} title @param {string} figure @param {string} remark */
function tile(title, figure, remark) {
  return element(
    "div.card",
    element("dt", title),
    element("dd.figure", markedIfUnknown(figure)),
    element("dd.quiet", remark),
  );
}

/** @param {Summary} summary */
function runTile({ launches, span_ns: span }) {
  if (launches.length !== 1) return tile("Recorded for", asTime(span), "to the last record");
  const [{ wall_ns: wall, signal, status }] = launches;
  // Only Windows has such codes, and it has no signals.
  if (status && status >= 2 ** 30) return tile("Ran for", asTime(wall), `exit code 0x${status.toString(16).toUpperCase()}`);
  return tile("Ran for", asTime(wall), signal ? `ended by signal ${signal}` : `exit status ${asCount(status)}`);
}

/**
 * Unknown if any of them is.
 * @param {Maybe<number>[]} numbers
 */
function sumIfKnown(numbers) {
  return numbers.every(isKnown) ? sum(numbers.map(Number)) : null;
}

/** @param {Profile} profile */
function tiles({ summary, rows }) {
  const busy = summary.devices.filter((device) => device.commands).map((device) => device.busy_share);
  const transfers = summary.transfers;
  const moved = sumIfKnown(transfers.map((row) => row.bytes));
  const transferCount = asCount(sum(transfers.map((row) => row.count)));
  const transferTime = asTime(sum(transfers.map((row) => row.total_ns)));
  const allocating = summary.processes.filter((each) => each.allocations || each.peak_bytes.device);
  const peaks = allocating.map((each) => each.peak_bytes.device || 0);
  const peak = peaks.length ? peaks.reduce((a, b) => Math.max(a, b)) : null;
  const peakScope = peaks.length > 1 || busy.length > 1 ? "of one process on one device" : "in recorded allocations";
  return element(
    "dl.tiles",
    runTile(summary),
    tile("Devices busy", asPercent(ratio(sumIfKnown(busy), busy.length)), "from first command to last"),
    tile("Kernel time", asTime(rows.kernels_ns), counted(rows.launches, "launch", "launches")),
    tile("Transfers", asBytes(moved), transfers.length ? `${transferCount} in ${transferTime}` : "none was timed"),
    tile("Peak device memory", asBytes(peak), peakScope),
  );
}

/**
 * Sets what is between backticks as code.
 * @param {string} text
 */
function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", part) : part));
}

/** @param {Advice} advice A diagnosis or a finding. */
function adviceHeading(advice) {
  return element("div.heading", element("h3", advice.message), element("span.badge", advice.code));
}

/** @param {Advice} advice */
function evidenceOf({ evidence }) {
  return evidence.length > 0 && element("ul", ...evidence.map((line) => element("li", line)));
}

/** @param {Advice} advice */
function remedyOf(advice) {
  return element("p.remedy", element("b", "Remedy "), ...withCode(advice.remedy));
}

/** @param {Advice} diagnosis */
function diagnosisArticle(diagnosis) {
  return element("article.advice", adviceHeading(diagnosis), evidenceOf(diagnosis), remedyOf(diagnosis));
}

function serialisedNotice() {
  return element(
    "p.card.notice",
    "Counting ran the kernels one at a time, so overlap and wall time differ from a plain run's.",
  );
}

/** @param {Profile} profile @param {Places} places */
function showOverview(profile, places) {
  const { summary } = profile;
  const { diagnoses, triage } = summary;
  const { limits } = profile.rows;
  const triageLines = (triage || []).map((line) => element("li", line));
  const trouble = summary.processes.length ? "Diagnoses" : "Nothing was recorded";
  document.title = printable(`${commandLine(summary)} · gputap`);
  fill(
    byId("overview"),
    headline(summary),
    diagnoses.length > 0 && card("diagnoses", trouble, null, ...diagnoses.map(diagnosisArticle)),
    triageLines.length > 0 && card("triage", "Where each process is", null, element("ul.triage", ...triageLines)),
    summary.serialised && serialisedNotice(),
    limits.length > 0 && element("div.card.notice", ...limits.map((sentence) => element("p", sentence))),
    answerCard(profile, places),
    summary.processes.length > 0 && tiles(profile),
  );
}
