// @ts-check
// The user's lines that matter most, with their source text.

const LINES_IN_VIEW = 8;

/**
 * What a thread can be doing, by its name in the data.
 * @type {Record<string, {title: string, colour: string}>}
 */
const ACTIVITIES = {
  running: { title: "Running", colour: themed("range") },
  waiting_for_cpu: { title: "Waiting for a CPU", colour: themed("build") },
  sleeping: { title: "Asleep", colour: themed("call") },
  io: { title: "In I/O", colour: themed("memory") },
  waiting_for_gil: { title: "Waiting for the GIL", colour: themed("communication") },
  device_wait: { title: "Waiting for the device", colour: themed("wait") },
};

/** @param {Line} line */
function placeOfLine(line) {
  return line.file ? `${line.file.split("/").pop()}:${line.line}` : line.site || UNKNOWN;
}

/**
 * A time, with a bar of its parts on a scale that all rows share.
 * @param {Maybe<number>} ns @param {Part[]} parts @param {number} longest
 */
function timeBar(ns, parts, longest) {
  if (!ns) return isKnown(ns) ? null : UNKNOWN;
  const shown = parts.filter((part) => part.ns);
  const pieces = shown.map((part) => coloured("span", part.colour, { width: `${(100 * Number(part.ns)) / longest}%` }));
  const title = shown.map((part) => `${part.title}: ${asTime(part.ns)}`).join("\n");
  return having(element("span.share", element("span.meter", ...pieces), element("span", asTime(ns))), { title });
}

/** @param {Line} line @returns {Part[]} */
function statesOfLine(line) {
  return Object.entries(line.states || {}).map(([state, ns]) => ({ ...ACTIVITIES[state], ns }));
}

/** @param {Summary} summary @param {(text: string) => void} find @returns {(Column<Line> | false)[]} */
function lineColumns({ lines, processes }, find) {
  const longest = lines.reduce((most, line) => Math.max(most, line.host_ns || 0, line.device_ns, line.wait_ns || 0), 1);
  /** @param {Maybe<number>} count */
  const unlessZero = (count) => (count === 0 ? "" : asCount(count));
  /** @param {Line} line */
  function place(line) {
    if (!line.site) return UNKNOWN;
    const text = placeOfLine(line);
    const link = button(text, () => find(line.file ? `(${text})` : text));
    const within = line.file && line.function && element("span.quiet", line.function);
    return having(element("span.place", link, within), { title: `${line.site}\n${line.file || line.library}` });
  }
  /**
   * @param {string} title @param {(line: Line) => Maybe<number>} value @param {(line: Line) => Part[]} parts
   * @returns {Column<Line>}
   */
  const timeColumn = (title, value, parts) => ({
    title,
    value,
    show: (line) => timeBar(value(line), parts(line), longest),
    style: "number",
  });
  /** @param {Line} line */
  const pidOf = (line) => (isKnown(line.process) ? processes[line.process].pid : null);
  const hasWaits = lines.some((line) => line.waits);
  return [
    { title: "Line", value: placeOfLine, show: place },
    lines.some((line) => isKnown(line.process)) && numberColumn("Process", pidOf, (pid) => `${pid ?? UNKNOWN}`),
    { title: "Source", show: (line) => line.text && having(element("code", line.text), { title: line.text }), style: "wide" },
    lines.some((line) => isKnown(line.host_ns)) && timeColumn("Host", (line) => line.host_ns, statesOfLine),
    timeColumn("Device", (line) => line.device_ns, (line) => [{ title: "Device", ns: line.device_ns, colour: themed("kernel") }]),
    numberColumn("Launches", (line) => line.launches, unlessZero),
    hasWaits && timeColumn("Waiting", (line) => line.wait_ns, (line) => [{ ...ACTIVITIES.device_wait, ns: line.wait_ns }]),
    hasWaits && numberColumn("Waits", (line) => line.waits, unlessZero),
  ];
}

/**
 * @param {Profile} profile @param {(text: string) => void} find Looks for a line in the flame graph.
 * @returns {(row: number) => void} Takes the reader to a row.
 */
function showLines({ summary, rows }, find) {
  const { lines, line_notes: notes } = summary;
  byId("lines").hidden = byId("to-lines").hidden = !lines.length && !notes.length;
  const table = new Table(lines, lineColumns(summary, find));
  table.limit = LINES_IN_VIEW;
  const states = Object.entries(ACTIVITIES).filter(([state]) => lines.some((line) => line.states && line.states[state]));
  const legend = element("ul.legend", ...states.map(([, { title, colour }]) => element("li", swatch(colour), title)));
  const leftOut = rows.left_out.lines;
  fill(
    byId("lines"),
    element("div.toolbar", element("h2", "Your lines"), element("span.spring"), legend),
    lines.length > 0 && table.draw(),
    leftOut > 0 && element("p.notice", `This page has no room for ${counted(leftOut, "more line")}. --format json has them all.`),
    ...notes.map((note) => element("p.notice", ...withCode(note))),
  );
  return (row) => table.reveal(lines[row]);
}
