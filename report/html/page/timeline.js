// @ts-check
// The timeline's state: what is in view, selected and searched for.

const ACTIVITY_PARTS = 600;
/** So many events' lengths fit in the view once it is zoomed to one. */
const CONTEXT_FACTOR = 3;
/** With more around it, a finding's example would be hard to see. */
const WIDEST_CONTEXT_FACTOR = 12;

class Timeline {
  /** @param {Profile} profile @param {TimelineData} data */
  constructor(profile, data) {
    const { labels, tracks, groups } = readTimeline(profile, data);
    const extent = extentOf(tracks);
    this.profile = profile;
    this.labels = labels;
    this.tracks = tracks;
    this.queues = tracks.filter((track) => track.data.kind === "queue");
    this.view = new Viewport(groups, extent || { from: 0, to: 0 });
    this.activity = deviceActivity(this.queues, this.view, ACTIVITY_PARTS);
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));
    this.minimap = /** @type {HTMLCanvasElement} */ (byId("minimap"));
    this.search = /** @type {HTMLInputElement} */ (byId("search"));
    this.scroller = byId("scroller");
    /** @type {Block | null} */
    this.selected = null;
    /** @type {Block | null} */
    this.hovered = null;
    /** @type {{from: number, to: number} | null} The stretch that is being dragged out. */
    this.marked = null;
    /** @type {Maybe<Period>} That of the finding which is being shown. */
    this.example = null;
    /** @type {Block[]} In the order of time. */
    this.matches = [];
    this.awaitsFrame = false;

    fill(byId("timeline-notices"), ...timelineNotices(profile.summary, tracks));
    fill(byId("legend"), ...legendEntries(labels));
    fill(byId("path-legend"), ...pathLegend(tracks));
    byId("timeline").classList.toggle("empty", !extent);
    this.fold([], false);
    this.select(null);
    for (const listen of [listenToPointer, listenToMinimap, listenToKeys, listenToToolbar]) listen(this);
    this.scroller.addEventListener("scroll", () => this.changed());
    new ResizeObserver(() => this.changed()).observe(this.scroller);
  }

  /** Draws at the next frame, however many changes come before it. */
  changed() {
    const { from, to, span } = this.view;
    const precision = Math.max(span / 100, 1);
    fill(byId("window"), `${asMoment(from, precision)} to ${asMoment(to, precision)} · ${asTime(span)}`);
    if (this.awaitsFrame) return;
    this.awaitsFrame = true;
    requestAnimationFrame(() => {
      this.awaitsFrame = false;
      this.draw();
    });
  }

  draw() {
    const { view, scroller, selected, hovered, marked, example } = this;
    view.width = scroller.clientWidth;
    view.height = Math.min(scroller.clientHeight, view.fullHeight);
    view.scroll = scroller.scrollTop;
    if (!view.width) return;
    this.canvas.style.height = `${view.height}px`;
    const pen = penFor(this.canvas, view.width, view.height);
    paintRows(pen, view);
    if (example) paintHighlight(pen, view.xOf(example.start_ns), view.xOf(example.end_ns), view.height);
    paintArrows(pen, view, [selected, hovered].filter(isKnown));
    if (hovered) paintOutline(pen, view, hovered, 1);
    if (selected) paintOutline(pen, view, selected, 2);
    paintFrame(pen, view);
    if (marked) paintHighlight(pen, view.xOf(marked.from), view.xOf(marked.to), view.height);
    const title = this.profile.rows.filtered ? "Device activity, filtered" : "Device activity, whole run";
    paintMinimap(this.minimap, view, this.activity, title);
  }

  /** @param {Group[]} groups @param {boolean} folded */
  fold(groups, folded) {
    for (const group of groups) group.folded = folded;
    this.view.layOut();
    byId("extent").style.height = `${this.view.fullHeight}px`;
    this.canvas.style.height = `${Math.min(this.view.height, this.view.fullHeight)}px`;
    this.changed();
  }

  /** @param {number} from @param {number} to */
  frame(from, to) {
    const margin = (to - from) / 50;
    this.view.show(from - margin, to + margin);
    this.changed();
  }

  /**
   * Brings the reader here from elsewhere on the page.
   * @param {number} from @param {number} to
   */
  visit(from, to) {
    this.frame(from, to);
    byId("timeline").scrollIntoView();
    this.scroller.focus({ preventScroll: true });
  }

  /**
   * Filters can leave a period out.
   * @param {Period} period
   */
  covers(period) {
    return period.end_ns > this.view.whole.from && period.start_ns < this.view.whole.to;
  }

  /**
   * Marks a finding's example, with enough around it to see what it holds up.
   * @param {Finding} finding @param {Period} example @param {HTMLElement} origin Where the reader came from.
   */
  showFinding(finding, example, origin) {
    const { start_ns: start, end_ns: end } = example;
    const caption = byId("shown-finding");
    const back = button("Back to the finding", () => {
      this.example = null;
      fill(caption);
      this.changed();
      goTo(origin);
    });
    const what = element("span.quiet", ` The shaded example took ${asTime(end - start)}.`);
    fill(caption, element("p", element("b", finding.message), what), back);
    this.example = example;
    this.search.value = "";
    this.find("");
    const twoSteps = 2 * (this.profile.summary.verdict.step_ns || 0);
    const half = clamp(twoSteps, CONTEXT_FACTOR * (end - start), WIDEST_CONTEXT_FACTOR * (end - start)) / 2;
    this.visit((start + end) / 2 - half, (start + end) / 2 + half);
    const path = this.tracks.find((track) => track.data.kind === "path");
    const piece = path && path.lanes.length ? nearestBlock(path.lanes[0], (start + end) / 2) : null;
    if (piece && piece.end > start && piece.start < end) this.reveal(piece);
    else this.select(null);
  }

  /**
   * About the selection, while that is in view.
   * @param {number} factor
   */
  zoom(factor) {
    const { view, selected } = this;
    const middle = selected ? (selected.start + selected.end) / 2 : NaN;
    view.zoom(factor, middle >= view.from && middle <= view.to ? middle : (view.from + view.to) / 2);
    this.changed();
  }

  zoomToSelection() {
    if (!this.selected) return;
    const { start, end } = this.selected;
    const half = Math.max(CONTEXT_FACTOR * (end - start), 1000) / 2;
    this.frame((start + end) / 2 - half, (start + end) / 2 + half);
  }

  /** @param {Block | null} block @param {MouseEvent} event */
  hover(block, event) {
    this.hovered = block;
    showTooltip(block, event);
    this.changed();
  }

  /** The row in the table of the selected kernel, if it is one. */
  selectedKernelRow() {
    const block = this.selected;
    return block && block.label.kind === "kernel" ? this.profile.kernelRows.get(block.label.name) : undefined;
  }

  openKernel() {
    const row = this.selectedKernelRow();
    if (row !== undefined) location.hash = kernelLink(row);
  }

  followLaunch() {
    if (this.selected) this.reveal(launchOf(this.selected) || launchedBy(this.selected)[0]);
  }

  /** @param {Block | null} block */
  select(block) {
    this.selected = block;
    this.changed();
    if (!block) {
      const hint = "Click an event, or use the arrow keys. Drag to pan; Ctrl and the wheel, or W and S, zoom.";
      fill(byId("selection"), element("span.quiet", hint));
      return;
    }
    const follow = () => {
      this.followLaunch();
      this.scroller.focus();
    };
    const actions = element(
      "div.actions",
      launchOf(block) && button("Go to launch", follow),
      launchedBy(block).length > 0 && button("Go to command", follow),
      button("Zoom to it", () => this.zoomToSelection()),
      this.selectedKernelRow() !== undefined && button("Open kernel", () => this.openKernel()),
    );
    fill(byId("selection"), ...describeBlock(block), actions);
  }

  /**
   * Selects a block, and brings it into view.
   * @param {Maybe<Block>} block
   */
  reveal(block) {
    if (!block) return;
    const { view, scroller } = this;
    if (!block.track.height) this.fold(view.groups.filter((group) => group.tracks.includes(block.track)), false);
    if (block.end < view.from || block.start > view.to) view.pan(block.start - (view.from + view.to) / 2);
    const top = block.track.top + block.lane * LANE_HEIGHT;
    const lowest = top + MEMORY_HEIGHT + 2 * TRACK_PADDING - scroller.clientHeight;
    scroller.scrollTop = clamp(scroller.scrollTop, lowest, top - RULER_HEIGHT - GROUP_HEIGHT);
    this.select(block);
  }

  /**
   * Dims every event whose name lacks the text.
   * @param {string} text
   */
  find(text) {
    const wanted = text.toLowerCase();
    // The critical path repeats the events, so it is neither searched nor dimmed.
    for (const label of this.labels.filter(({ kind }) => !kind.startsWith("path_"))) {
      label.matches = [label.name, label.shown].some((name) => name.toLowerCase().includes(wanted));
    }
    const searched = wanted ? this.tracks.filter((track) => !["memory", "path"].includes(track.data.kind)) : [];
    this.matches = searched.flatMap((track) => track.blocks.filter((block) => block.label.matches));
    this.matches.sort((a, b) => a.start - b.start);
    fill(byId("matches"), wanted && counted(this.matches.length, "match", "matches"));
    this.changed();
  }

  /** @param {number} at */
  showMatch(at) {
    const block = this.matches[at];
    fill(byId("matches"), `${asCount(at + 1)} of ${asCount(this.matches.length)}`);
    this.reveal(block);
    const pixels = (block.end - block.start) / this.view.nsPerPixel;
    if (pixels < NARROWEST_LABEL) this.zoomToSelection();
  }

  /** @param {number} direction */
  stepToMatch(direction) {
    const { matches, selected, view } = this;
    if (!matches.length) return;
    const current = selected ? matches.indexOf(selected) : -1;
    const firstInView = firstIndex(matches.length, (at) => matches[at].start >= view.from);
    const next = current >= 0 ? current + direction : firstInView + Math.min(direction, 0);
    this.showMatch((next + matches.length) % matches.length);
  }

  /** @param {string} name Of a kernel. */
  findLongest(name) {
    this.search.value = name;
    this.find(name);
    this.visit(this.view.whole.from, this.view.whole.to);
    let longest = -1;
    this.matches.forEach((block, at) => {
      if (block.label.name === name && (longest < 0 || block.peak > this.matches[longest].peak)) longest = at;
    });
    if (longest >= 0) this.showMatch(longest);
  }
}
