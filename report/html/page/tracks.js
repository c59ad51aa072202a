// @ts-check
// Reads the writer's tracks, and arranges their blocks in lanes and their rows by process.

const MOST_LANES = 12;
const TRACK_ORDER = { not_recorded: -1, ranges: 0, calls: 0, queue: 1, memory: 2 };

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
  return kind === "range" || kind === "mark" ? rangeColour(name) : themed(kind);
}

/** @param {Profile} profile @param {TimelineData} data @returns {Label[]} */
function readLabels(profile, data) {
  /** @type {TimelineData["labels"]} */
  const all = [["command", "(a name that the page had no room for)"], ...data.labels];
  return all.map(([kind, name, shortName]) => ({
    kind,
    name,
    shown: printable(kind === "transfer" || kind === "not_recorded" ? asWords(name) : shortName || name),
    colour: labelColour(profile, kind, name),
    matches: true,
  }));
}

/** @param {Track} track @param {NumberReader} reader @param {Label[]} labels @param {Track[]} tracks */
function readBlocks(track, reader, labels, tracks) {
  const isMemory = track.data.kind === "memory";
  for (let start = 0; reader.at < reader.text.length; ) {
    start += reader.signed();
    const duration = reader.unsigned();
    const count = reader.unsigned();
    const label = labels[reader.unsigned()];
    const bytes = isMemory || track.data.kind === "queue" ? reader.optional() : null;
    const joined = count > 1;
    const total = joined ? reader.unsigned() : duration;
    const peak = joined ? reader.unsigned() : isMemory ? Number(bytes) : duration;
    const owner = !joined && track.data.is_rest ? reader.optional() : null;
    const noteNumber = joined ? 0 : reader.unsigned();
    const launcherNumber = joined ? 0 : reader.unsigned();
    const launched = launcherNumber ? start - reader.signed() : start;
    const note = noteNumber ? labels[noteNumber] : null;
    const launcher = launcherNumber ? tracks[launcherNumber - 1] : null;
    const end = start + duration;
    const block = { track, lane: 0, start, end, count, label, total, peak, bytes, owner, note, launcher, launched };
    track.blocks.push(block);
    track.peak = Math.max(track.peak, peak);
    if (launcher) launcher.launches.push(block);
  }
}

/**
 * Each block takes the first lane that is free, which nests ranges.
 * @param {Track} track
 */
function arrangeLanes(track) {
  const { lanes } = track;
  const most = track.data.kind === "memory" ? 1 : MOST_LANES;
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
  for (const track of tracks) groups[track.data.process].tracks.push(track);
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
