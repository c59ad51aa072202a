// @ts-check
// Arrows from a launch to its command.

/** More would hide the events. */
const MOST_ARROWS = 120;

/** @param {Pen} pen @param {Viewport} view @param {Block} command */
function paintArrow(pen, view, command) {
  const { launcher } = command;
  if (!launcher || !launcher.height) return;
  const call = launchOf(command);
  const farthest = 4 * view.width;
  const [fromX, toX] = [command.launched, command.start].map((time) => clamp(view.xOf(time), -farthest, farthest));
  const fromY = view.yOf(launcher, call ? call.lane : 0) + BLOCK_HEIGHT + 1;
  const toY = view.yOf(command.track, command.lane) + 1;
  const bend = Math.max((toY - fromY) / 2, 8);
  pen.beginPath();
  pen.moveTo(fromX, fromY);
  pen.bezierCurveTo(fromX, fromY + bend, toX, toY - bend - 4, toX, toY - 4);
  pen.stroke();
  pen.beginPath();
  pen.moveTo(toX, toY);
  pen.lineTo(toX - 3, toY - 5);
  pen.lineTo(toX + 3, toY - 5);
  pen.fill();
}

/**
 * None while they are too many to tell apart.
 * @param {Viewport} view
 */
function commandsInView(view) {
  /** @type {Block[]} */
  const commands = [];
  for (const track of view.visibleTracks().filter((each) => each.data.kind === "queue")) {
    for (const lane of track.lanes) {
      forBlocksIn(lane, view.from, view.to, (block) => {
        if (commands.length <= MOST_ARROWS) commands.push(block);
      });
    }
  }
  return commands.length <= MOST_ARROWS ? commands : [];
}

/**
 * Faint for all in view, and strong for the chosen.
 * @param {Pen} pen @param {Viewport} view @param {Block[]} chosen
 */
function paintArrows(pen, view, chosen) {
  pen.strokeStyle = pen.fillStyle = resolved(themed("quiet"));
  pen.lineWidth = 1;
  pen.globalAlpha = 0.4;
  for (const command of commandsInView(view)) {
    if (command.label.matches && command.launched >= view.from) paintArrow(pen, view, command);
  }
  pen.strokeStyle = pen.fillStyle = resolved(themed("text"));
  pen.lineWidth = 1.5;
  pen.globalAlpha = 1;
  for (const command of chosen.flatMap((block) => [block, ...launchedBy(block).slice(0, MOST_ARROWS)])) {
    paintArrow(pen, view, command);
  }
}
