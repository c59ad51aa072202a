// @ts-check
// Which stretch of time and which rows are in view, and where each lies on the canvas.

const RULER_HEIGHT = 26;
const GROUP_HEIGHT = 26;
const LANE_HEIGHT = 22;
const MEMORY_HEIGHT = 42;
const TRACK_PADDING = 4;
const WIDEST_GUTTER = 216;
const SHORTEST_WINDOW_NS = 50;

class Viewport {
  /** @param {Group[]} groups @param {{from: number, to: number}} whole */
  constructor(groups, whole) {
    this.groups = groups;
    this.whole = { from: whole.from, to: Math.max(whole.to, whole.from + SHORTEST_WINDOW_NS) };
    this.from = this.whole.from;
    this.to = this.whole.to;
    this.width = 1;
    this.height = 1;
    this.scroll = 0;
    this.fullHeight = 0;
    /** @type {Track[]} Those that are not folded away, from the top. */
    this.tracks = [];
    this.layOut();
  }

  layOut() {
    let top = RULER_HEIGHT;
    this.tracks = [];
    for (const group of this.groups) {
      group.top = top;
      top += GROUP_HEIGHT;
      for (const track of group.tracks) {
        const lanes = Math.max(track.lanes.length, 1) * LANE_HEIGHT;
        const inner = track.data.kind === "memory" ? MEMORY_HEIGHT : lanes;
        track.top = top;
        track.height = group.folded ? 0 : inner + 2 * TRACK_PADDING;
        top += track.height;
        if (!group.folded) this.tracks.push(track);
      }
    }
    this.fullHeight = top;
  }

  /** The width of the tracks' titles. */
  get gutter() {
    return Math.min(WIDEST_GUTTER, Math.round(this.width / 3));
  }

  get span() {
    return this.to - this.from;
  }

  get nsPerPixel() {
    return this.span / Math.max(this.width - this.gutter, 1);
  }

  /** @param {number} time */
  xOf(time) {
    return this.gutter + (time - this.from) / this.nsPerPixel;
  }

  /** @param {number} x */
  timeAt(x) {
    return this.from + (x - this.gutter) * this.nsPerPixel;
  }

  /** @param {Track} track @param {number} lane */
  yOf(track, lane) {
    return track.top - this.scroll + TRACK_PADDING + lane * LANE_HEIGHT;
  }

  /** @param {number} from @param {number} to */
  show(from, to) {
    const span = clamp(to - from, SHORTEST_WINDOW_NS, this.whole.to - this.whole.from);
    this.from = clamp((from + to - span) / 2, this.whole.from, this.whole.to - span);
    this.to = this.from + span;
  }

  /** @param {number} factor Above 1 to zoom in. @param {number} anchor The moment that stays put. */
  zoom(factor, anchor) {
    const limited = Math.min(factor, this.span / SHORTEST_WINDOW_NS);
    this.show(anchor - (anchor - this.from) / limited, anchor + (this.to - anchor) / limited);
  }

  /** @param {number} ns */
  pan(ns) {
    this.show(this.from + ns, this.to + ns);
  }

  visibleTracks() {
    const { tracks, scroll } = this;
    return tracks.slice(
      firstIndex(tracks.length, (at) => tracks[at].top + tracks[at].height > scroll + RULER_HEIGHT),
      firstIndex(tracks.length, (at) => tracks[at].top >= scroll + this.height),
    );
  }

  visibleGroups() {
    return this.groups.filter(({ top }) => top + GROUP_HEIGHT > this.scroll && top < this.scroll + this.height);
  }

  /** @param {number} y */
  groupAt(y) {
    const place = y + this.scroll;
    return y > RULER_HEIGHT ? this.groups.find(({ top }) => place >= top && place < top + GROUP_HEIGHT) : undefined;
  }

  /**
   * With some slack, since an event can be thinner than a pixel.
   * @param {number} x @param {number} y
   */
  blockAt(x, y) {
    const place = y + this.scroll;
    const track = this.visibleTracks().find(({ top, height }) => place >= top && place < top + height);
    if (!track || !track.lanes.length || x < this.gutter || y < RULER_HEIGHT) return null;
    const time = this.timeAt(x);
    const slack = 3 * this.nsPerPixel;
    if (track.data.kind === "memory") {
      return track.blocks[firstIndex(track.blocks.length, (at) => track.blocks[at].start > time) - 1] || null;
    }
    const lane = clamp(Math.floor((y - this.yOf(track, 0)) / LANE_HEIGHT), 0, track.lanes.length - 1);
    const block = nearestBlock(track.lanes[lane], time);
    return block.start - slack <= time && time <= block.end + slack ? block : null;
  }
}
