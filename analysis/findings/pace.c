/* Findings on how a process feeds its devices. */
#include "analysis/findings/detector.h"
#include "support/short_names.h"
#include "support/units.h"

enum { OFTEN = 20, VERY_OFTEN = 200, FEWEST_TRANSFERS_TO_OVERLAP = 4 };

static uint64_t share_of(uint64_t amount, uint64_t part, uint64_t whole) {
  return whole ? (uint64_t)((double)amount * (double)MIN(part, whole) / (double)whole) : 0;
}

static void waits_after_launches(const struct inquiry *inquiry, struct finding *finding) {
  const struct flow *flow = inquiry->flow;
  if (flow->lone_launches < OFTEN || 2 * flow->lone_launches < flow->launches ||
      inquiry->habits->kernels.count < OFTEN ||
      !finding_saves(inquiry, finding,
                     share_of(flow->short_gap_ns, flow->lone_launches, flow->launches)))
    return;
  SAY(finding,
      "The host waits after %s of its %s launches, and the device then waits for the host.",
      as_count(flow->lone_launches).text, as_count(flow->launches).text);
  SHOW(finding, "it waits in %s", flow->lone_wait);
  finding_show_example(inquiry, finding, &inquiry->habits->kernels);
}

/* The part of the short gaps that falls to so many commands. */
static uint64_t cost_of_enqueuing(const struct inquiry *inquiry, uint64_t count) {
  return share_of(inquiry->flow->short_gap_ns, count, inquiry->habits->commands);
}

static void tiny_kernels(const struct inquiry *inquiry, struct finding *finding) {
  const struct habit *tiny = &inquiry->habits->tiny_kernels;
  if (tiny->count < VERY_OFTEN || 2 * tiny->count < inquiry->habits->kernels.count ||
      !finding_saves(inquiry, finding, cost_of_enqueuing(inquiry, tiny->count)))
    return;
  SAY(finding, "%s kernels ran for under %s each, about what launching one costs.",
      as_count(tiny->count).text, as_time(TINY_KERNEL_NS).text);
  SHOW(finding, "they took %s on average", as_time(tiny->ns / tiny->count).text);
  finding_show_example(inquiry, finding, tiny);
}

static void tiny_transfers(const struct inquiry *inquiry, struct finding *finding) {
  const struct habit *tiny = &inquiry->habits->tiny_transfers;
  if (tiny->count < VERY_OFTEN ||
      !finding_saves(inquiry, finding, tiny->ns + cost_of_enqueuing(inquiry, tiny->count)))
    return;
  SAY(finding, "%s transfers moved under %s each.", as_count(tiny->count).text,
      as_bytes(TINY_TRANSFER_BYTES).text);
  SHOW(finding, "they moved %s in all, at %s", as_bytes(tiny->bytes).text,
       as_bandwidth(tiny->bytes, tiny->ns).text);
  finding_show_example(inquiry, finding, tiny);
}

static void blocking_transfers(const struct inquiry *inquiry, struct finding *finding) {
  const struct habit *blocking = &inquiry->habits->blocking_transfers;
  if (blocking->count < OFTEN ||
      !finding_saves(inquiry, finding,
                     blocking->ns + cost_of_enqueuing(inquiry, blocking->count) / 2))
    return;
  SAY(finding, "The host blocks on %s transfers, and gives the device no work meanwhile.",
      as_count(blocking->count).text);
  SHOW(finding, "they moved %s in %s", as_bytes(blocking->bytes).text, as_time(blocking->ns).text);
  finding_show_example(inquiry, finding, blocking);
}

/* Pinned memory is commonly about twice as fast. */
static void pageable_transfers(const struct inquiry *inquiry, struct finding *finding) {
  const struct habit *pageable = &inquiry->habits->pageable_transfers;
  if (!finding_saves(inquiry, finding, pageable->ns / 2))
    return;
  SAY(finding, "%s went through pageable host memory, which the driver has to stage.",
      as_bytes(pageable->bytes).text);
  SHOW(finding, "%s large %s at %s", as_count(pageable->count).text,
       plural(pageable->count, "transfer", "transfers"),
       as_bandwidth(pageable->bytes, pageable->ns).text);
  finding_show_example(inquiry, finding, pageable);
}

static void no_overlap(const struct inquiry *inquiry, struct finding *finding) {
  const struct flow *flow = inquiry->flow;
  uint64_t exposed = exposed_ns(&flow->device, WORK_TRANSFER);
  uint64_t compute = exposed_ns(&flow->device, WORK_COMPUTE);
  if (flow->transfers_between_kernels < FEWEST_TRANSFERS_TO_OVERLAP ||
      exposed < flow->transfers.ns / 20 * 19 ||
      MIN(exposed, compute) < any_work(&flow->device)->ns / 10 ||
      !finding_saves(inquiry, finding, MIN(exposed, compute)))
    return;
  SAY(finding, "Transfers and kernels take turns, and could run at once.");
  SHOW(finding, "%s of transfers and %s of kernels overlap for %s",
       as_time(flow->transfers.ns).text, as_time(compute).text,
       as_time(flow->transfers.ns - exposed).text);
}

static void show_gap(const struct inquiry *inquiry, struct finding *finding,
                     const struct gap *gap) {
  OWNED char *before = short_kernel_name(gap->before);
  OWNED char *after = short_kernel_name(gap->after);
  bool mostly_in_calls = gap->call && 2 * gap->in_calls_ns > gap->ns;
  OWNED char *host = mostly_in_calls
                         ? format_text("the host was in GPU calls, %s of it in one %s",
                                       as_time(gap->call_ns).text, gap->call)
                         : format_text("the host made no %sGPU call for %s",
                                       has_every_call(inquiry->process) ? "" : "recorded ",
                                       as_time(gap->ns - MIN(gap->in_calls_ns, gap->ns)).text);
  SHOW(finding, "%s at %s, between %s and %s: %s", as_time(gap->ns).text,
       as_time((uint64_t)MAX(gap->start, 0)).text, before, after, host);
}

static void idle_gaps(const struct inquiry *inquiry, struct finding *finding) {
  const struct flow *flow = inquiry->flow;
  if (flow->long_gap_ns < any_work(&flow->device)->ns / 10 || inquiry->totals->filtered ||
      !finding_saves(inquiry, finding, flow->long_gap_ns))
    return;
  SAY(finding, "The device had nothing to do for %s, in %s long %s.",
      as_time(flow->long_gap_ns).text, as_count(flow->long_gaps).text,
      plural(flow->long_gaps, "gap", "gaps"));
  for (size_t at = 0; at < MIN(flow->long_gaps, GAPS_KEPT); at++)
    show_gap(inquiry, finding, &flow->longest_gaps[at]);
}

const struct detector pace_detectors[] = {
    {"wait-after-launch", waits_after_launches,
     "If it needs no result in between, wait once for each batch."},
    {"tiny-kernels", tiny_kernels,
     "Fuse them, give each launch more work, or launch them as a graph or command buffer."},
    {"tiny-transfers", tiny_transfers,
     "Gather them into one transfer, or pass small values as kernel arguments."},
    {"blocking-transfers", blocking_transfers,
     "Make them asynchronous, and wait only where the host needs the data."},
    {"pageable-transfers", pageable_transfers,
     "Use pinned memory, as from cudaMallocHost, hipHostMalloc or pin_memory=True."},
    {"no-overlap", no_overlap,
     "Keep the data on the device; or split it, and copy the next part on another queue or stream "
     "while this one computes."},
    {"idle-gaps", idle_gaps,
     "Do that host work beforehand, or on another thread while the device is busy."},
    {0},
};
