// @ts-check
// The critical path: the names and colours of its parts, and its track in the timeline.

/**
 * By their names in the data, and in its order.
 * @type {Record<string, {title: string, colour: string}>}
 */
const PATH_PARTS = {
  kernels: { title: "Kernels", colour: themed("kernel") },
  transfers: { title: "Transfers", colour: themed("transfer") },
  communication: { title: "Communication", colour: themed("communication") },
  launches: { title: "Launching and waiting", colour: themed("wait") },
  host: { title: "Host work", colour: themed("host") },
  compiling: { title: "Compiling", colour: themed("build") },
  not_recorded: { title: "Not recorded", colour: themed("command") },
};
const PATH_COLOURS = Object.values(PATH_PARTS).map((part) => part.colour);
const NARROWEST_PIECE = 4;

/**
 * Underlines a command that is on the path.
 * @param {Pen} pen @param {number} x @param {number} y @param {number} width
 */
function paintPathMark(pen, x, y, width) {
  paintBox(pen, themed("text"), x, y + BLOCK_HEIGHT - 1, width, 2);
}

/**
 * Stacks the parts' shares of some time, from the bottom up.
 * @param {Pen} pen @param {number[]} parts @param {number} x @param {number} y @param {number} width
 */
function paintParts(pen, parts, x, y, width) {
  const whole = sum(parts);
  let bottom = y + BLOCK_HEIGHT;
  parts.forEach((ns, at) => {
    if (!ns) return;
    const height = (BLOCK_HEIGHT * ns) / whole;
    bottom -= height;
    paintBox(pen, PATH_COLOURS[at], x, bottom, width, height);
  });
}

/**
 * Shows that a gap in a sampled path is unknown, not empty.
 * @param {Pen} pen @param {Viewport} view @param {number} y
 */
function paintHatching(pen, view, y) {
  pen.beginPath();
  for (let x = view.gutter - BLOCK_HEIGHT; x < view.width; x += 6) {
    pen.moveTo(x, y + BLOCK_HEIGHT);
    pen.lineTo(x + BLOCK_HEIGHT, y);
  }
  pen.strokeStyle = resolved(themed("idle"));
  pen.lineWidth = 1;
  pen.stroke();
}

/**
 * Pieces too thin to draw share a column of pixels by their time, since the longest of them says
 * little about what bounds the run.
 * @param {Pen} pen @param {Viewport} view @param {Track} track
 */
function paintPath(pen, view, track) {
  const y = view.yOf(track, 0) + 1;
  /** @type {Map<number, number[]>} */
  const columns = new Map();
  if (track.data.sampled) paintHatching(pen, view, y);
  forBlocksIn(track.lanes[0], view.from, view.to, (block) => {
    const parts = block.parts || [];
    const left = Math.max(view.xOf(block.start), view.gutter);
    const right = Math.min(view.xOf(block.end), view.width + 1);
    if (right - left >= NARROWEST_PIECE) {
      if (block.count > 1) paintParts(pen, parts, left, y, right - left);
      else paintWideBlock(pen, block, left, right - left, y);
      return;
    }
    for (let x = Math.floor(left); x < right; x++) {
      const share = (Math.min(right, x + 1) - Math.max(left, x)) / (right - left);
      const column = columns.get(x) || PATH_COLOURS.map(() => 0);
      parts.forEach((ns, at) => (column[at] += ns * share));
      columns.set(x, column);
    }
  });
  for (const [x, parts] of columns) paintParts(pen, parts, x, y, 1);
}

/** @param {Block} block @returns {Fact[]} */
function pathFacts(block) {
  const titles = Object.values(PATH_PARTS).map((part) => part.title);
  const parts = block.parts || [];
  if (block.count > 1) {
    /** @type {Fact[]} */
    const times = parts.map((ns, at) => [titles[at], ns > 0 && asTime(ns)]);
    return [...joinedFacts(block), ...times];
  }
  return [
    ["Start", asMoment(block.start, 1)],
    ["Duration", asTime(block.total)],
    ["On the critical path as", titles[parts.findIndex((ns) => ns > 0)]],
  ];
}

/** @param {Track[]} tracks */
function pathLegend(tracks) {
  const path = tracks.find((track) => track.data.kind === "path" && track.blocks.length);
  if (!path) return [];
  const parts = Object.values(PATH_PARTS).filter((_, at) => path.blocks.some((block) => block.parts && block.parts[at]));
  return [
    element("li", element("b", "Critical path")),
    ...parts.map(({ title, colour }) => element("li", swatch(colour), title)),
    path.data.sampled && element("li", element("span.swatch.hatched"), "Not in the sample"),
    element("li", element("span.swatch.on-path"), "A command on the path"),
  ];
}
