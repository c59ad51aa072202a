// @ts-check
// The timeline by keyboard, and its toolbar.

const ZOOM_STEP = 2;
const PAN_STEP = 0.2;

/**
 * Where to begin when nothing is selected: the first event in view.
 * @param {Viewport} view
 */
function firstBlockInView(view) {
  const track = view.visibleTracks().find((each) => each.lanes.length);
  return track ? nearestBlock(track.lanes[0], view.from) : null;
}

/** @param {Viewport} view @param {Block} block @param {number} direction */
function neighbourInLane(view, block, direction) {
  const { blocks } = block.track.lanes[block.lane];
  return blocks[blocks.indexOf(block) + direction];
}

/** @param {Viewport} view @param {Block} block @param {number} direction */
function neighbourAcrossLanes(view, block, direction) {
  const lanes = view.tracks.flatMap((track) => track.lanes);
  const lane = lanes[lanes.indexOf(block.track.lanes[block.lane]) + direction];
  return lane && nearestBlock(lane, clamp(block.start, view.from, view.to));
}

/** @param {Timeline} timeline @returns {Map<string, () => void>} */
function keyActions(timeline) {
  const { view } = timeline;
  /** @param {typeof neighbourInLane} neighbour @param {number} direction */
  const move = (neighbour, direction) => () => {
    const { selected } = timeline;
    timeline.reveal(selected ? neighbour(view, selected, direction) : firstBlockInView(view));
  };
  const zoomIn = () => timeline.zoom(ZOOM_STEP);
  const zoomOut = () => timeline.zoom(1 / ZOOM_STEP);
  return new Map([
    ["w", zoomIn],
    ["+", zoomIn],
    ["=", zoomIn],
    ["s", zoomOut],
    ["-", zoomOut],
    ["a", () => view.pan(-PAN_STEP * view.span)],
    ["d", () => view.pan(PAN_STEP * view.span)],
    ["0", () => view.show(view.whole.from, view.whole.to)],
    ["f", () => timeline.zoomToSelection()],
    ["l", () => timeline.followLaunch()],
    ["c", () => timeline.fold(view.groups, view.tracks.length > 0)],
    ["enter", () => timeline.openKernel()],
    ["escape", () => timeline.select(null)],
    ["arrowleft", move(neighbourInLane, -1)],
    ["arrowright", move(neighbourInLane, 1)],
    ["arrowup", move(neighbourAcrossLanes, -1)],
    ["arrowdown", move(neighbourAcrossLanes, 1)],
  ]);
}

/** @param {KeyboardEvent} event */
function isBrowserShortcut(event) {
  return event.ctrlKey || event.metaKey || event.altKey;
}

/** @param {Timeline} timeline */
function listenToKeys(timeline) {
  const { search } = timeline;
  const actions = keyActions(timeline);
  timeline.scroller.addEventListener("keydown", (event) => {
    const action = actions.get(event.key.toLowerCase());
    if (!action || isBrowserShortcut(event)) return;
    event.preventDefault();
    action();
    timeline.changed();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || isBrowserShortcut(event) || event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    search.focus();
    search.select();
  });
  search.addEventListener("input", () => timeline.find(search.value));
  search.addEventListener("keydown", (event) => {
    if (event.key === "Enter") timeline.stepToMatch(event.shiftKey ? -1 : 1);
  });
}

/** @param {Timeline} timeline */
function listenToToolbar(timeline) {
  const { view } = timeline;
  const work = extentOf(timeline.queues);
  byId("zoom-in").addEventListener("click", () => timeline.zoom(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => timeline.zoom(1 / ZOOM_STEP));
  byId("zoom-all").addEventListener("click", () => timeline.frame(view.whole.from, view.whole.to));
  if (work) byId("zoom-work").addEventListener("click", () => timeline.frame(work.from, work.to));
  else byId("zoom-work").setAttribute("disabled", "");
}
