// @ts-check
// Where the time went: in the whole run, and in one step.

/**
 * @param {Maybe<number>} kernels @param {Maybe<number>} communication
 * @param {Maybe<number>} transfers @param {Maybe<number>} idle @param {number} notRecorded
 */
function deviceTimeBar(kernels, communication, transfers, idle, notRecorded) {
  return stackedBar([
    { title: "Kernels", ns: kernels, colour: themed("kernel") },
    { title: "Exposed communication", ns: communication, colour: themed("communication") },
    { title: "Transfers", ns: transfers, colour: themed("transfer") },
    { title: "Device idle", ns: idle, colour: themed("idle") },
    ...(notRecorded ? [{ title: "Not recorded", ns: notRecorded, colour: themed("command") }] : []),
  ]);
}

/** @param {TimeSplit} time @param {number} processes */
function timeCard(time, processes) {
  // The time between runs would dwarf the rest, so it is named apart.
  const wall = time.wall_ns - time.between_runs_ns;
  const notRecorded = time.not_recorded_ns - time.between_runs_ns;
  const overlapping = [
    { title: "Host waiting", ns: time.host_waiting_ns, colour: themed("wait") },
    { title: "Builds", ns: time.builds_ns, colour: themed("build") },
    { title: "Idle, with no GPU call", ns: time.idle_without_calls_ns, colour: themed("command") },
    { title: "Overlapped communication", ns: time.communication_overlapped_ns, colour: themed("communication") },
  ]
    .filter((part) => part.ns !== 0)
    .map((part) => ({ ...part, share: ratio(part.ns, wall), amount: asTimeAndShare(part.ns, wall) }));
  return card(
    "time",
    "Where the time went",
    `${asTime(wall)}${processes > 1 ? ", as a mean over processes" : ""}`,
    ...deviceTimeBar(time.kernels_ns, time.communication_ns, time.transfers_ns, time.idle_ns, notRecorded),
    overlapping.length > 0 && element("p.quiet", "During that same time"),
    overlapping.length > 0 && meters(overlapping),
    time.between_runs_ns > 0 && element("p.quiet", `Another ${asTime(time.between_runs_ns)} passed between the runs.`),
  );
}

/** @param {Steps} steps @param {Timeline} timeline */
function stepsCard(steps, timeline) {
  const slow = steps.slow.map((step) =>
    element(
      "li",
      button(`Step ${asCount(step.number)}`, () => timeline.visit(step.start_ns, step.start_ns + step.duration_ns)),
      `took ${asTime(step.duration_ns)}${step.cause ? `: ${step.cause}` : ""}`,
    ),
  );
  const warmUp = steps.warm_up ? `, ${asCount(steps.warm_up)} set aside as warm-up` : "";
  return card(
    "steps",
    "Steps",
    `${counted(steps.count, "step")}${warmUp}; median ${asTime(steps.median_ns)}`,
    ...deviceTimeBar(steps.compute_ns, steps.communication_ns, steps.transfers_ns, steps.idle_ns, steps.not_recorded_ns),
    slow.length > 0 && element("ul.slow-steps", ...slow),
    element("p.quiet", `Found from: ${steps.source}`),
  );
}

/** @param {Summary} summary @param {Timeline} timeline */
function showTimeSplit({ time, steps, commands, processes }, timeline) {
  byId("time-split").hidden = !commands.submitted || !(time || steps);
  fill(byId("time-split"), time && timeCard(time, processes.length), steps && stepsCard(steps, timeline));
}
