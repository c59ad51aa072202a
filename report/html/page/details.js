// @ts-check
// What the timeline says in words: about one block, and about what it could not draw.

/** @param {Block} block @returns {Fact[]} */
function memoryFacts(block) {
  return [
    ["In use", asBytes(block.bytes)],
    ["Peak", block.count > 1 && asBytes(block.peak)],
    ["Changes", block.count > 1 && asCount(block.count)],
    ["Since", asMoment(block.end, 1000)],
  ];
}

/** @param {Block} block @returns {Fact[]} */
function joinedFacts(block) {
  return [
    ["Start", asMoment(block.start, 1000)],
    ["Spread over", asTime(block.end - block.start)],
    ["Their total", asTime(block.total)],
    ["Longest", `${block.label.shown}, ${asTime(block.peak)}`],
    ["Bytes", Boolean(block.bytes) && asBytes(block.bytes)],
  ];
}

/** @param {Block} block @returns {Fact[]} */
function eventFacts(block) {
  const isTransfer = block.label.kind === "transfer";
  const bandwidth = isTransfer ? bandwidthOf(block.label.name, block.bytes, block.total) : null;
  const call = launchOf(block);
  const commands = launchedBy(block);
  return [
    ["Start", asMoment(block.start, 1)],
    ["Duration", block.label.kind !== "mark" && asTime(block.total)],
    [ownerKind(block.track.data), isKnown(block.owner) && String(block.owner)],
    ["Bytes", isTransfer && asBytes(block.bytes)],
    ["Bandwidth", isKnown(bandwidth) && asRate(bandwidth)],
    ["Launched by", call && call.label.shown],
    ["After its launch", block.launcher && asTime(block.start - block.launched)],
    ["Launched", commands.length === 1 ? commands[0].label.shown : commands.length > 1 && counted(commands.length, "command")],
    ["Critical path", block.isOnPath && "on it"],
  ];
}

/** @param {Block} block */
function describeBlock(block) {
  const { track, note } = block;
  if (track.data.kind === "memory") {
    return [element("div.title", swatch(themed("memory")), track.title), factList(memoryFacts(block))];
  }
  const joined = block.count > 1;
  const isPath = track.data.kind === "path";
  const title = element(
    "div.title",
    swatch(colourOf(block)),
    joined ? `${counted(block.count, isPath ? "piece" : "event")}, summarised` : block.label.shown,
    element(note && note.kind === "problem" ? "small.problem" : "small", note ? note.shown : track.title),
  );
  return [title, factList(isPath ? pathFacts(block) : joined ? joinedFacts(block) : eventFacts(block))];
}

/** @param {Block | null} block @param {MouseEvent} event */
function showTooltip(block, event) {
  placeTooltip(block && describeBlock(block), event);
}

/** @param {Child[] | null} content @param {MouseEvent} event */
function placeTooltip(content, event) {
  const tooltip = byId("tooltip");
  const gap = 14;
  tooltip.hidden = !content;
  if (!content) return;
  fill(tooltip, ...content);
  tooltip.style.left = "0";
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const below = event.clientY + gap + height < innerHeight;
  tooltip.style.left = `${clamp(event.clientX + gap, 0, document.documentElement.clientWidth - width - gap)}px`;
  tooltip.style.top = `${below ? event.clientY + gap : Math.max(event.clientY - gap - height, 0)}px`;
}

/** @param {Track[]} tracks */
function summarisingNotice(tracks) {
  let [events, joined, grain] = [0, 0, 0];
  for (const track of tracks.filter(({ data }) => data.kind !== "path")) {
    grain = Math.max(grain, track.data.grain_ns);
    for (const { count } of track.blocks) {
      events += count;
      joined += count > 1 ? count : 0;
    }
  }
  return (
    joined > 0 &&
    `${asCount(joined)} of ${asCount(events)} events are too fine to keep one by one, and are summarised in blocks ` +
      `of up to ${asTime(grain)}. A block has the colour and name of its longest event, and is filled as far as it ` +
      "was busy. The tables count every event. A report with --from and --to shows a stretch in full."
  );
}

/** @param {Summary} summary @param {Track[]} tracks */
function timelineNotices(summary, tracks) {
  const untimed = summary.commands.submitted - summary.commands.timed;
  const reduced = summary.processes.filter((process) => process.totals_only).length;
  const notices = [
    !extentOf(tracks) && "There are no events to draw.",
    summarisingNotice(tracks),
    tracks.some((track) => track.data.sampled) &&
      "This run is long, so its critical path was worked out for a sample of stretches. Where its track is hatched, " +
        "the path is not known, and commands without a mark may be on it too.",
    untimed > 0 && `Not drawn: ${counted(untimed, "command")} without device times.`,
    reduced > 0 && `Not drawn: ${counted(reduced, "process", "processes")} of which only totals were kept.`,
  ];
  return notices.map((text) => text && element("p.notice", text));
}

/**
 * The kinds that this timeline has.
 * @param {Label[]} labels
 */
function legendEntries(labels) {
  const titles = {
    kernel: "Kernels",
    transfer: "Transfers",
    command: "Other commands",
    call: "Calls",
    wait: "Waits",
    build: "Builds",
    range: "Ranges",
    problem: "Failed or unfinished calls",
  };
  const kinds = new Set(labels.slice(1).map((label) => label.kind));
  const entries = Object.entries(titles)
    .filter(([kind]) => kinds.has(kind))
    .map(([kind, title]) => element("li", swatch(themed(kind === "problem" ? "danger" : kind)), title));
  return [element("li", element("b", "Events")), ...entries];
}
