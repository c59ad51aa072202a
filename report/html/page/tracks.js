// @ts-check
// Reads the writer's tracks, and arranges their blocks in lanes and their rows by process.

const MOST_LANES = 12;
const TRACK_ORDER = { path: -2, not_recorded: -1, ranges: 0, calls: 0, queue: 1, memory: 2 };

/**
 * The first index at which `passes` holds; it must hold from there on.
 * @param {number} length @param {(at: number) => boolean} passes
 */
function firstIndex(length, passes) {
  let low = 0;
  for (let high = length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The reverse of add_number in timeline_data.c. Times outgrow the 32 bits that shifts have. */
class NumberReader {
  /** @param {string} text @param {Uint8Array} digits By character code. */
  constructor(text, digits) {
    this.text = text;
    this.digits = digits;
    this.at = 0;
  }

  unsigned() {
    const base = 32;
    for (let number = 0, weight = 1; ; weight *= base) {
      const digit = this.digits[this.text.charCodeAt(this.at++)];
      number += (digit % base) * weight;
      if (!(digit >= base)) return number;
    }
  }

  /** Stored as one more than it is, or as 0 if it is unknown. */
  optional() {
    const stored = this.unsigned();
    return stored ? stored - 1 : null;
  }

  signed() {
    const stored = this.unsigned();
    return stored % 2 ? -(stored + 1) / 2 : stored / 2;
  }
}

/** @param {Profile} profile @param {string} kind @param {string} name */
function labelColour(profile, kind, name) {
  if (kind === "kernel") return kernelColour(profile, name);
  if (kind === "not_recorded") return themed("command");
  if (kind.startsWith("path_")) return PATH_PARTS[kind.slice("path_".length)].colour;
  return kind === "range" || kind === "mark" ? rangeColour(name) : themed(kind);
}

/** @param {Profile} profile @param {TimelineData} data @returns {Label[]} */
function readLabels(profile, data) {
  /** @type {TimelineData["labels"]} */
  const all = [["command", "(a name that the page had no room for)"], ...data.labels];
  return all.map(([kind, name, shortName]) => ({
    kind,
    name,
    shown: printable(["transfer", "path_transfers", "not_recorded"].includes(kind) ? asWords(name) : shortName || name),
    colour: labelColour(profile, kind, name),
    matches: true,
  }));
}

/**
 * The reverse of add_parts in timeline_data.c.
 * @param {NumberReader} reader @param {number} total
 */
function readParts(reader, total) {
  const present = reader.unsigned();
  const isMixed = present & (present - 1);
  return PATH_COLOURS.map((_, at) => (present & (1 << at) ? (isMixed ? reader.unsigned() : total) : 0));
}

/**
 * The reverse of add_block in timeline_data.c.
 * @param {Track} track @param {NumberReader} reader @param {Label[]} labels @param {Track[]} tracks
 * @param {number} previousStart
 * @returns {Block}
 */
function readBlock(track, reader, labels, tracks, previousStart) {
  const { kind, is_rest: isRest } = track.data;
  const start = previousStart + reader.signed();
  const duration = reader.unsigned();
  const count = reader.unsigned();
  const label = labels[reader.unsigned()];
  const bytes = kind === "memory" || kind === "queue" ? reader.optional() : null;
  /** @type {Block} */
  const block = {
    track, lane: 0, start, end: start + duration, count, label, total: duration, peak: duration, bytes,
    owner: null, note: null, launcher: null, launched: start, isOnPath: false, parts: null,
  };
  if (count > 1) {
    block.total = reader.unsigned();
    block.peak = reader.unsigned();
    return block;
  }
  if (kind === "memory") block.peak = Number(bytes);
  if (isRest) block.owner = reader.optional();
  if (kind === "queue") block.isOnPath = reader.unsigned() > 0;
  const note = reader.unsigned();
  if (note) block.note = labels[note];
  const launcher = reader.unsigned();
  if (launcher) {
    block.launcher = tracks[launcher - 1];
    block.launched -= reader.signed();
  }
  return block;
}

/** @param {Track} track @param {NumberReader} reader @param {Label[]} labels @param {Track[]} tracks */
function readBlocks(track, reader, labels, tracks) {
  for (let start = 0; reader.at < reader.text.length; ) {
    const block = readBlock(track, reader, labels, tracks, start);
    if (track.data.kind === "path") block.parts = readParts(reader, block.total);
    start = block.start;
    track.blocks.push(block);
    track.peak = Math.max(track.peak, block.peak);
    if (block.launcher) block.launcher.launches.push(block);
  }
}

/**
 * Each block takes the first lane that is free, which nests ranges.
 * @param {Track} track
 */
function arrangeLanes(track) {
  const { lanes } = track;
  const most = ["memory", "path"].includes(track.data.kind) ? 1 : MOST_LANES;
  /** @param {Lane} lane */
  const reach = (lane) => (lane.reach.length ? lane.reach[lane.reach.length - 1] : -Infinity);
  for (const block of track.blocks) {
    // Joined blocks can overlap where their events did not.
    const clearFrom = block.count > 1 ? block.start + track.data.grain_ns : block.start;
    while (block.lane < Math.min(lanes.length, most - 1) && reach(lanes[block.lane]) > clearFrom) block.lane++;
    if (block.lane === lanes.length) lanes.push({ blocks: [], reach: [] });
    const lane = lanes[block.lane];
    lane.reach.push(Math.max(reach(lane), block.end));
    lane.blocks.push(block);
  }
}

/** @param {TrackData} data */
function ownerKind(data) {
  if (data.kind !== "queue") return "Thread";
  return data.backend === "cuda" ? "Stream" : "Queue";
}

/** @param {Summary} summary @param {TrackData} data @returns {[string, string]} */
function trackTitles(summary, data) {
  const id = isKnown(data.id) ? data.id : UNKNOWN;
  const device = isKnown(data.device_id) && deviceName(summary.devices, summary.devices[data.device_id]);
  if (data.kind === "memory") return [`Memory, ${data.space}`, (summary.devices.length > 1 && device) || data.backend || ""];
  if (data.kind === "path") return ["Critical path", data.sampled ? "sampled" : ""];
  if (data.kind === "not_recorded") return ["Not recorded", data.backend || ""];
  if (data.kind === "queue") {
    const kind = ownerKind(data);
    return [data.is_rest ? `Other ${kind.toLowerCase()}s` : `${kind} ${id}`, device || ""];
  }
  const name = summary.processes[data.process].thread_names[id];
  return [data.is_rest ? "Other threads" : name ? `${name} ${id}` : `Thread ${id}`, data.kind];
}

/** @param {Track} left @param {Track} right */
function compareTracks({ data: a }, { data: b }) {
  return (
    TRACK_ORDER[a.kind] - TRACK_ORDER[b.kind] ||
    Number(a.is_rest || false) - Number(b.is_rest || false) ||
    (a.device_id || 0) - (b.device_id || 0) ||
    (a.id || 0) - (b.id || 0) ||
    Number(a.kind === "calls") - Number(b.kind === "calls")
  );
}

/** @param {Summary} summary @param {Track[]} tracks @returns {Group[]} */
function groupByProcess(summary, tracks) {
  const groups = summary.processes.map((process) => {
    const program = (process.argv[0] || "").split("/").pop();
    const parts = [isKnown(process.rank) && `Rank ${process.rank}`, program, `process ${process.pid} on ${process.host}`];
    const title = printable(parts.filter(Boolean).join("  ·  "));
    const rank = isKnown(process.rank) ? process.rank : Number.MAX_SAFE_INTEGER;
    return { title, rank, tracks: /** @type {Track[]} */ ([]), folded: false, top: 0 };
  });
  for (const track of tracks) {
    // A window of time may have nothing of the path.
    if (track.data.kind !== "path" || track.blocks.length) groups[track.data.process].tracks.push(track);
  }
  for (const group of groups) group.tracks.sort(compareTracks);
  return groups.filter((group) => group.tracks.length).sort((a, b) => a.rank - b.rank);
}

/** @param {Profile} profile @param {TimelineData} data */
function readTimeline(profile, data) {
  const digits = new Uint8Array(128);
  [...data.alphabet].forEach((character, digit) => (digits[character.charCodeAt(0)] = digit));
  const labels = readLabels(profile, data);
  /** @type {Track[]} */
  const tracks = data.tracks.map((each) => {
    const [title, subtitle] = trackTitles(profile.summary, each).map(printable);
    return { data: each, title, subtitle, blocks: [], lanes: [], launches: [], peak: 0, top: 0, height: 0 };
  });
  for (const track of tracks) readBlocks(track, new NumberReader(track.data.blocks, digits), labels, tracks);
  for (const track of tracks) {
    arrangeLanes(track);
    track.launches.sort((a, b) => a.launched - b.launched);
  }
  return { labels, tracks, groups: groupByProcess(profile.summary, tracks) };
}

/**
 * From the first recorded event to the last; null if there are none.
 * @param {Track[]} tracks
 */
function extentOf(tracks) {
  let [from, to] = [Infinity, -Infinity];
  const recorded = tracks.filter((track) => track.data.kind !== "not_recorded");
  for (const lane of recorded.flatMap((track) => track.lanes)) {
    from = Math.min(from, lane.blocks[0].start);
    to = Math.max(to, lane.reach[lane.reach.length - 1]);
  }
  return from <= to ? { from, to } : null;
}

/** @param {Lane} lane @param {number} from @param {number} to @param {(block: Block) => void} visit */
function forBlocksIn({ blocks, reach }, from, to, visit) {
  for (let at = firstIndex(reach.length, (each) => reach[each] >= from); at < blocks.length; at++) {
    if (blocks[at].start > to) return;
    if (blocks[at].end >= from) visit(blocks[at]);
  }
}

/**
 * The block under a moment, else the closest to it.
 * @param {Lane} lane @param {number} time
 */
function nearestBlock({ blocks, reach }, time) {
  const next = firstIndex(reach.length, (at) => reach[at] >= time);
  if (next === blocks.length) return blocks[next - 1];
  return next && time - blocks[next - 1].end < blocks[next].start - time ? blocks[next - 1] : blocks[next];
}

/**
 * The commands that a call launched.
 * @param {Block} call
 */
function launchedBy(call) {
  const { launches } = call.track;
  if (call.count > 1) return [];
  return launches.slice(
    firstIndex(launches.length, (at) => launches[at].launched >= call.start),
    firstIndex(launches.length, (at) => launches[at].launched > call.start),
  );
}

/**
 * The call that launched a command, if the page has it as an event of its own.
 * @param {Block} command
 */
function launchOf({ launcher, launched }) {
  const calls = launcher ? launcher.blocks : [];
  const call = calls[firstIndex(calls.length, (at) => calls[at].start >= launched)];
  return call && call.start === launched && call.count === 1 ? call : null;
}
