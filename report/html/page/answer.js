// @ts-check
// The answer: what bounds the run, and what to do about it. Its sentences come with the data.

const FINDINGS_IN_VIEW = 3;

/** @typedef {{timeline: Timeline, showLine: (row: number) => void}} Places */

/** @param {Summary} summary */
function pathBar({ verdict, critical_path: path, processes }) {
  if (!path) return null;
  const phases = isKnown(verdict.step_ns) ? [path.steady] : [path.start_up, path.steady, path.ending];
  const parts = Object.entries(PATH_PARTS)
    .filter(([name]) => name !== "not_recorded")
    .map(([name, part]) => ({ ...part, ns: sum(phases.map((phase) => phase[`${name}_ns`])) }));
  const whole = sum(parts.map((part) => part.ns));
  if (!whole) return null;
  const scale = (verdict.step_ns ?? whole) / whole;
  const shown = parts.filter(({ ns }) => ns >= whole / 1000).map((part) => ({ ...part, ns: part.ns * scale }));
  const { rank, pid } = processes[Number(verdict.process)];
  const whose = processes.length > 1 ? ` in ${isKnown(rank) ? `rank ${rank}` : `process ${pid}`}` : "";
  const title = `The critical path of ${isKnown(verdict.step_ns) ? "the mean step" : "the run"}${whose}`;
  const source = path.sampled ? ", from a sample of the run" : "";
  const meaning = `the chain of work and waiting that sets its duration${source}. Work that overlaps it does not count.`;
  return element("div.path", element("p", element("b", title), element("span.quiet", `: ${meaning}`)), ...stackedBar(shown));
}

/** @param {Summary} summary */
function whatIfs({ what_if: asked }) {
  const sentences = asked ? [...asked.edits, asked].map((each) => each.message).filter(isKnown) : [];
  return sentences.length > 0 && element("div.what-if", ...sentences.map((sentence) => element("p", sentence)));
}

/** @param {Finding} finding @param {Maybe<number>} row In the table of lines. @param {Profile} profile @param {Places} places */
function findingArticle(finding, row, profile, { timeline, showLine }) {
  const { example, text, gain } = finding;
  const line = isKnown(row) ? profile.summary.lines[row] : null;
  const evidence = evidenceOf(finding);
  const links = element("div.links");
  const article = element(
    "article.advice",
    adviceHeading(finding),
    text && element("p.source", element("span.quiet", line ? placeOfLine(line) : finding.site), element("code", text)),
    // Without a line, the evidence is all that says where.
    !finding.site && evidence,
    remedyOf(finding),
    gain && element("p.gain", gain),
    links,
  );
  fill(
    links,
    example && timeline.covers(example) && button("Show on the timeline", () => timeline.showFinding(finding, example, article)),
    isKnown(row) && button("Show its line", () => showLine(row)),
    evidence && finding.site && element("details", element("summary.quiet", "Evidence"), evidence),
  );
  return having(article, { tabindex: "-1" });
}

/** @param {Profile} profile @param {Places} places */
function findingList(profile, places) {
  const { findings } = profile.summary;
  const articles = findings.map((each, at) => findingArticle(each, profile.rows.finding_lines[at], profile, places));
  const major = articles.filter((_, at) => !findings[at].minor);
  const minor = articles.filter((_, at) => findings[at].minor);
  major.forEach((article, at) => having(article, { "data-number": String(at + 1) }));
  /** @param {HTMLElement[]} some @param {string} noun @param {string} [remark] */
  const folded = (some, noun, remark = "") =>
    some.length > 0 && element("details.folded", element("summary.quiet", counted(some.length, noun) + remark), ...some);
  return {
    open: major.slice(0, FINDINGS_IN_VIEW),
    more: folded(major.slice(FINDINGS_IN_VIEW), "more finding"),
    minor: folded(minor, "minor finding", ", which would gain little"),
  };
}

/**
 * None where a diagnosis already says that there is nothing to judge.
 * @param {Profile} profile @param {Places} places
 */
function answerCard(profile, places) {
  const { summary } = profile;
  const { verdict, findings } = summary;
  if (!summary.commands.submitted && !findings.length && summary.diagnoses.length) return null;
  const { open, more, minor } = findingList(profile, places);
  const isPartial = summary.processes.some((process) => process.missing.length > 0);
  const withheld = "No findings in what was recorded. Those that would need the rest are left out.";
  const answer = element(
    "section.card.padded",
    element(verdict.bound === "unknown" ? "h2" : "h2.verdict", verdict.message),
    whatIfs(summary),
    pathBar(summary),
    ...open,
    more,
    verdict.health && element("p.health", ...withCode(verdict.health)),
    isPartial && !findings.length && element("p.quiet", withheld),
    verdict.start_up && element("p", verdict.start_up),
    verdict.crowding && element("p", verdict.crowding),
    minor,
  );
  return having(answer, { id: "answer" });
}
