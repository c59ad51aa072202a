// @ts-check
// The timeline under a mouse, a touchpad or a finger.

/** A press that moves less is a click. */
const DRAG_THRESHOLD = 4;

/** @param {Timeline} timeline @param {WheelEvent} event */
function takeWheel(timeline, event) {
  const { view } = timeline;
  const pixelsPerUnit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : LANE_HEIGHT;
  if (event.ctrlKey || event.metaKey) {
    const anchor = view.timeAt(Math.max(event.offsetX, view.gutter));
    view.zoom(2 ** clamp((-event.deltaY * pixelsPerUnit) / 100, -1, 1), anchor);
  } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
    view.pan((event.deltaX || event.deltaY) * pixelsPerUnit * view.nsPerPixel);
  } else {
    return;
  }
  event.preventDefault();
  timeline.hover(null, event);
}

/** @param {Timeline} timeline @param {MouseEvent} event */
function takeClick(timeline, event) {
  const group = timeline.view.groupAt(event.offsetY);
  if (group) timeline.fold([group], !group.folded);
  else timeline.select(timeline.view.blockAt(event.offsetX, event.offsetY));
}

/** @param {Timeline} timeline */
function listenToPointer(timeline) {
  const { canvas, view } = timeline;
  /** @type {{x: number, time: number, marks: boolean, moved: boolean} | null} */
  let press = null;

  canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    canvas.setPointerCapture(event.pointerId);
    const marks = event.shiftKey || event.offsetY < RULER_HEIGHT;
    press = { x: event.offsetX, time: view.timeAt(event.offsetX), marks, moved: false };
  });
  canvas.addEventListener("pointermove", (event) => {
    const time = view.timeAt(event.offsetX);
    if (press && Math.abs(event.offsetX - press.x) > DRAG_THRESHOLD) press.moved = true;
    if (!press || !press.moved) {
      const block = view.blockAt(event.offsetX, event.offsetY);
      canvas.style.cursor = block || view.groupAt(event.offsetY) ? "pointer" : "grab";
      timeline.hover(block, event);
      return;
    }
    if (press.marks) timeline.marked = { from: Math.min(press.time, time), to: Math.max(press.time, time) };
    else view.pan(press.time - time);
    timeline.hover(null, event);
  });
  /** @param {PointerEvent} event */
  function release(event) {
    if (timeline.marked) view.show(timeline.marked.from, timeline.marked.to);
    press = timeline.marked = null;
    timeline.hover(null, event);
  }
  canvas.addEventListener("pointerup", (event) => {
    if (press && !press.moved) takeClick(timeline, event);
    release(event);
  });
  canvas.addEventListener("pointercancel", release);
  canvas.addEventListener("pointerleave", (event) => timeline.hover(null, event));
  canvas.addEventListener("dblclick", (event) => {
    if (view.blockAt(event.offsetX, event.offsetY)) timeline.zoomToSelection();
  });
  canvas.addEventListener("wheel", (event) => takeWheel(timeline, event), { passive: false });
}

/**
 * Pressing the map of the whole run moves the view there.
 * @param {Timeline} timeline
 */
function listenToMinimap(timeline) {
  const { minimap, view } = timeline;
  /** @param {PointerEvent} event */
  function moveThere(event) {
    if (!minimap.hasPointerCapture(event.pointerId)) return;
    const share = (event.offsetX - view.gutter) / (minimap.clientWidth - view.gutter);
    view.pan(view.whole.from + share * (view.whole.to - view.whole.from) - (view.from + view.to) / 2);
    timeline.changed();
  }
  minimap.addEventListener("pointerdown", (event) => {
    minimap.setPointerCapture(event.pointerId);
    moveThere(event);
  });
  minimap.addEventListener("pointermove", moveThere);
}
