// @ts-check
// Draws the timeline: the ruler, the rows, their blocks, and the map of the whole run.

/** @typedef {CanvasRenderingContext2D} Pen */

const BLOCK_HEIGHT = LANE_HEIGHT - 2;
const NARROWEST_BLOCK = 2;
const NARROWEST_LABEL = 28;
const TICK_SPACING = 110;
const UNMATCHED_OPACITY = 0.14;

/**
 * Sizes a canvas for the screen, and clears it.
 * @param {HTMLCanvasElement} canvas @param {number} width @param {number} height
 */
function penFor(canvas, width, height) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  // The last turns ligatures off, as base.css does.
  Object.assign(pen, { textBaseline: "middle", textRendering: "optimizeSpeed" });
  setFont(pen, 400);
  return pen;
}

/** @param {Pen} pen @param {number} weight */
function setFont(pen, weight) {
  pen.font = `${weight} 12px ${resolved(themed("sans"))}`;
}

/** @param {Pen} pen @param {string} colour @param {number} x @param {number} y @param {number} width @param {number} height */
function paintBox(pen, colour, x, y, width, height) {
  pen.fillStyle = resolved(colour);
  pen.fillRect(x, y, width, height);
}

/**
 * Shortens the text to fit, and returns its width.
 * @param {Pen} pen @param {string} colour @param {string} text @param {number} x @param {number} y @param {number} room
 */
function paintText(pen, colour, text, x, y, room) {
  let shown = text.slice(0, Math.max(room / 3, 0));
  if (shown !== text || pen.measureText(shown).width > room) {
    const fitting = firstIndex(shown.length, (at) => pen.measureText(`${shown.slice(0, at + 1)}…`).width > room);
    shown = fitting > 1 ? `${shown.slice(0, fitting)}…` : "";
  }
  pen.fillStyle = resolved(colour);
  pen.fillText(shown, x, y);
  return pen.measureText(shown).width;
}

/** @param {Viewport} view */
function ticksOf(view) {
  const least = Math.max(view.nsPerPixel * TICK_SPACING, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) || 10);
  const first = Math.ceil(view.from / step);
  const count = Math.floor(view.to / step) - first + 1;
  return Array.from({ length: count }, (_, at) => ({
    x: Math.round(view.xOf((first + at) * step)),
    text: asMoment((first + at) * step, step),
  }));
}

/** @param {Block} block */
function colourOf(block) {
  return block.note && block.note.kind === "problem" ? themed("danger") : block.label.colour;
}

/**
 * How much of a block is events, not gaps.
 * @param {Block} block
 */
function densityOf(block) {
  return block.end > block.start ? Math.min(block.total / (block.end - block.start), 1) : 1;
}

/** @param {Pen} pen @param {Block} block @param {number} left @param {number} width @param {number} y */
function paintWideBlock(pen, block, left, width, y) {
  const joined = block.count > 1;
  const height = joined ? Math.max(BLOCK_HEIGHT * densityOf(block), 3) : BLOCK_HEIGHT;
  const drawn = width > 4 ? width - 1 : width;
  const opacity = block.label.matches ? 1 : UNMATCHED_OPACITY;
  if (joined) {
    pen.globalAlpha = 0.25 * opacity;
    paintBox(pen, block.label.colour, left, y, drawn, BLOCK_HEIGHT);
  }
  pen.globalAlpha = opacity;
  paintBox(pen, colourOf(block), left, y + BLOCK_HEIGHT - height, drawn, height);
  if (block.isOnPath) paintPathMark(pen, left, y, drawn);
  if (width < NARROWEST_LABEL) return;
  const isProblem = colourOf(block) !== block.label.colour;
  const ink = themed(joined ? "text" : isProblem ? "card" : "on-block");
  const text = joined ? counted(block.count, "event") : block.label.shown;
  paintText(pen, ink, text, left + 5, y + BLOCK_HEIGHT / 2 + 0.5, width - 9);
}

/**
 * Blocks too thin to draw share a column of pixels, darker the busier it is.
 * @param {Pen} pen @param {Viewport} view @param {Lane} lane @param {number} y
 */
function paintLane(pen, view, lane, y) {
  const { from, gutter, nsPerPixel } = view;
  /** @type {Block | null} The one that gives the column its colour: a match, else the longest. */
  let chief = null;
  let column = 0;
  let busy = 0;
  function finishColumn() {
    if (!chief) return;
    pen.globalAlpha = chief.label.matches ? 0.55 + 0.45 * Math.min(busy / nsPerPixel, 1) : UNMATCHED_OPACITY;
    const width = Math.max(Math.round((chief.end - chief.start) / nsPerPixel), 1);
    paintBox(pen, colourOf(chief), column, y, width, BLOCK_HEIGHT);
    if (chief.isOnPath) paintPathMark(pen, column, y, width);
    chief = null;
    busy = 0;
  }
  forBlocksIn(lane, from, view.to, (block) => {
    const left = gutter + Math.max(block.start - from, 0) / nsPerPixel;
    const width = Math.min(gutter + (block.end - from) / nsPerPixel, view.width + 1) - left;
    if (width >= NARROWEST_BLOCK) {
      paintWideBlock(pen, block, left, width, y);
      return;
    }
    if (Math.floor(left) !== column) finishColumn();
    column = Math.floor(left);
    busy += block.total;
    if (!chief || (Number(block.label.matches) - Number(chief.label.matches) || block.peak - chief.peak) > 0) chief = block;
  });
  finishColumn();
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {Viewport} view @param {Track} track */
function paintMemory(pen, view, track) {
  const { blocks } = track;
  const floor = view.yOf(track, 0) + MEMORY_HEIGHT;
  /** @param {Maybe<number>} bytes */
  const yOf = (bytes) => floor - (ratio(bytes, track.peak) || 0) * (MEMORY_HEIGHT - 2);
  const first = firstIndex(blocks.length, (at) => blocks[at].start >= view.from);
  let level = first ? blocks[first - 1].bytes : 0;
  let x = view.gutter - 1;
  pen.beginPath();
  pen.moveTo(x, floor);
  pen.lineTo(x, yOf(level));
  for (let at = first; at < blocks.length && blocks[at].start <= view.to; ) {
    x = Math.round(view.xOf(blocks[at].start));
    pen.lineTo(x, yOf(level));
    let peak = 0;
    for (; at < blocks.length && Math.round(view.xOf(blocks[at].start)) === x; at++) {
      peak = Math.max(peak, blocks[at].peak);
      level = blocks[at].bytes;
    }
    const right = clamp(view.xOf(blocks[at - 1].end), x, view.width);
    pen.lineTo(x, yOf(peak));
    pen.lineTo(right, yOf(peak));
    pen.lineTo(right, yOf(level));
  }
  pen.lineTo(view.width + 1, yOf(level));
  pen.lineTo(view.width + 1, floor);
  pen.strokeStyle = pen.fillStyle = resolved(themed("memory"));
  pen.stroke();
  pen.globalAlpha = 0.2;
  pen.fill();
  pen.globalAlpha = 1;
}

/** @param {Pen} pen @param {Viewport} view @param {Track} track */
function paintTrackTitle(pen, view, track) {
  const left = 16;
  const y = view.yOf(track, 0) + BLOCK_HEIGHT / 2 + 1;
  const room = view.gutter - left - 8;
  const used = paintText(pen, themed("text"), track.title, left, y, room) + 7;
  paintText(pen, themed("quiet"), track.subtitle, left + used, y, room - used);
  if (track.data.kind === "memory") paintText(pen, themed("quiet"), `peak ${asBytes(track.peak)}`, left, y + 18, room);
  paintBox(pen, themed("line"), 0, track.top + track.height - view.scroll - 1, view.width, 1);
}

/** @param {Pen} pen @param {Viewport} view */
function paintRows(pen, view) {
  const tracks = view.visibleTracks();
  pen.globalAlpha = 0.6;
  for (const { x } of ticksOf(view)) paintBox(pen, themed("line"), x, 0, 1, view.height);
  pen.globalAlpha = 1;
  for (const track of tracks) {
    if (track.data.kind === "memory") paintMemory(pen, view, track);
    else if (track.data.kind === "path") paintPath(pen, view, track);
    else track.lanes.forEach((lane, at) => paintLane(pen, view, lane, view.yOf(track, at) + 1));
  }
}

/**
 * What lies over the rows: their titles, the processes' and the ruler.
 * @param {Pen} pen @param {Viewport} view
 */
function paintFrame(pen, view) {
  paintBox(pen, themed("card"), 0, 0, view.gutter, view.height);
  paintBox(pen, themed("line"), view.gutter - 1, 0, 1, view.height);
  for (const track of view.visibleTracks()) paintTrackTitle(pen, view, track);
  setFont(pen, 600);
  for (const group of view.visibleGroups()) {
    const y = group.top - view.scroll;
    paintBox(pen, themed("sunken"), 0, y, view.width, GROUP_HEIGHT);
    const title = `${group.folded ? "▸" : "▾"}  ${group.title}`;
    paintText(pen, themed("text"), title, 16, y + GROUP_HEIGHT / 2, view.width - 32);
  }
  setFont(pen, 400);
  paintBox(pen, themed("card"), 0, 0, view.width, RULER_HEIGHT);
  paintBox(pen, themed("line"), 0, RULER_HEIGHT - 1, view.width, 1);
  for (const { x, text } of ticksOf(view)) {
    paintBox(pen, themed("line"), x, 6, 1, RULER_HEIGHT - 6);
    paintText(pen, themed("quiet"), text, x + 5, RULER_HEIGHT / 2, TICK_SPACING);
  }
}

/** @param {Pen} pen @param {Viewport} view @param {Block} block @param {number} thickness */
function paintOutline(pen, view, block, thickness) {
  if (!block.track.height || block.end < view.from || block.start > view.to) return;
  const left = Math.max(view.xOf(block.start), view.gutter - 4);
  const width = Math.max(Math.min(view.xOf(block.end), view.width + 4) - left, 1);
  const height = block.track.data.kind === "memory" ? MEMORY_HEIGHT : BLOCK_HEIGHT;
  pen.strokeStyle = resolved(themed("text"));
  pen.lineWidth = thickness;
  pen.strokeRect(left, view.yOf(block.track, block.lane) + 1, width, height);
}

/** @param {Pen} pen @param {number} left @param {number} right @param {number} height */
function paintHighlight(pen, left, right, height) {
  pen.globalAlpha = 0.12;
  paintBox(pen, themed("accent"), left, 0, right - left, height);
  pen.globalAlpha = 1;
  for (const x of [left, right - 1]) paintBox(pen, themed("accent"), x, 0, 1, height);
}

/**
 * Device time in each of so many equal parts of the run, over the most in any.
 * @param {Track[]} queues @param {Viewport} view @param {number} parts
 */
function deviceActivity(queues, { whole }, parts) {
  const activity = new Array(parts).fill(0);
  const scale = parts / (whole.to - whole.from);
  for (const block of queues.flatMap((track) => track.blocks)) {
    const [left, right] = [(block.start - whole.from) * scale, (block.end - whole.from) * scale];
    for (let part = Math.floor(left); part < Math.min(right, parts); part++) {
      activity[part] += (Math.min(right, part + 1) - Math.max(left, part)) * densityOf(block);
    }
  }
  const most = Math.max(...activity);
  return activity.map((busy) => ratio(busy, most) || 0);
}

/** @param {HTMLCanvasElement} canvas @param {Viewport} view @param {number[]} activity @param {string} title */
function paintMinimap(canvas, view, activity, title) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const pen = penFor(canvas, width, height);
  const room = width - view.gutter;
  paintText(pen, themed("quiet"), title, 16, height / 2, view.gutter - 24);
  paintBox(pen, themed("sunken"), view.gutter, 0, room, height);
  const partWidth = room / activity.length;
  activity.forEach((busy, part) => {
    const bar = busy && Math.max(busy * (height - 6), 2);
    paintBox(pen, themed("kernel"), Math.floor(view.gutter + part * partWidth), height - bar, Math.ceil(partWidth), bar);
  });
  /** @param {number} time */
  const xOf = (time) => view.gutter + (room * (time - view.whole.from)) / (view.whole.to - view.whole.from);
  paintHighlight(pen, xOf(view.from), Math.max(xOf(view.to), xOf(view.from) + 2), height);
}
