// @ts-check
// The top of the page: what ran, what went wrong, and what to do about it.

const FINDINGS_IN_VIEW = 3;
const DEVICE_NAMES_IN_VIEW = 3;

/**
 * Without the directories of absolute paths, which the table of processes has.
 * @param {Summary} summary
 */
function commandLine(summary) {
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

/**
 * A diagnosis or a finding.
 * @param {Advice} advice @param {boolean} foldsEvidence
 */
function adviceArticle(advice, foldsEvidence) {
  const lines = element("ul", ...advice.evidence.map((line) => element("li", line)));
  const evidence = foldsEvidence ? element("details", element("summary.quiet", "Evidence"), lines) : lines;
  const saving = isKnown(advice.saving_ns) && element("span.badge.saving", `up to ${asTime(advice.saving_ns)}`);
  return element(
    "article.advice",
    element("div.heading", element("h3", advice.message), saving, element("span.badge", advice.code)),
    advice.evidence.length > 0 && !foldsEvidence && evidence,
    element("p.remedy", element("b", "Remedy "), ...withCode(advice.remedy)),
    advice.evidence.length > 0 && foldsEvidence && evidence,
  );
}

/** @param {Advice[]} findings @param {boolean} isPartial */
function findingsCard(findings, isPartial) {
  const none = isPartial
    ? "None in what was recorded. Those that would need the rest are left out."
    : "None of the patterns that gputap looks for is in this profile.";
  const articles = findings.map((finding) => adviceArticle(finding, true));
  const rest = articles.slice(FINDINGS_IN_VIEW);
  return card(
    "findings",
    "Findings",
    findings.length > 1 && "largest saving first",
    !findings.length && element("p.quiet", none),
    ...articles.slice(0, FINDINGS_IN_VIEW),
    rest.length > 0 &&
      element("details", element("summary.quiet", counted(rest.length, "more finding")), ...rest),
  );
}

function serialisedNotice() {
  return element(
    "p.card.notice",
    "Counting ran the kernels one at a time, so overlap and wall time differ from a plain run's.",
  );
}

/** @param {Profile} profile @param {Timeline} timeline */
function showOverview(profile, timeline) {
  const { summary } = profile;
  const { diagnoses, triage, time, steps, findings } = summary;
  const { limits } = profile.rows;
  const isPartial = summary.processes.some((process) => process.missing.length > 0);
  const triageLines = (triage || []).map((line) => element("li", line));
  document.title = printable(`${commandLine(summary)} · gputap`);
  fill(
    byId("overview"),
    headline(summary),
    diagnoses.length > 0 && card("diagnoses", "Diagnoses", null, ...diagnoses.map((each) => adviceArticle(each, false))),
    triageLines.length > 0 && card("triage", "Where each process is", null, element("ul.triage", ...triageLines)),
    summary.serialised && serialisedNotice(),
    limits.length > 0 && element("div.card.notice", ...limits.map((sentence) => element("p", sentence))),
    summary.processes.length > 0 && tiles(profile),
    summary.commands.submitted + (findings || []).length > 0 &&
      element(
        "div.columns",
        (time || steps) &&
          element(
            "div.rows",
            time && timeCard(time, summary.processes.length),
            steps && stepsCard(steps, timeline),
          ),
        findings && findingsCard(findings, isPartial),
      ),
  );
}
