/* Findings on transfers between host and device, other than round trips. */
#include "analysis/findings/transfer_kinds.h"

enum { FEWEST_TINY_TRANSFERS = 50 };

static void repeated_uploads(const struct subject *subject, struct finding *finding) {
  struct culprits uploads = find_culprits(subject, is_unchanged_upload);
  if (uploads.count) {
    remove_their_waits(subject, &uploads, TRAIT_AFTER_UPLOAD);
    remove_commands(subject, &uploads);
    const struct operation *main = point_at(subject, finding, &uploads);
    SAY(finding, "The same %s of host memory is uploaded %s%s.", as_bytes(mean_bytes(main)).text,
        how_often(subject, &uploads).text, at_line(finding->site).text);
    SHOW(finding, "the uploads moved %s in %s", as_bytes(uploads.bytes).text,
         as_time(uploads.device_ns).text);
  }
  culprits_free(&uploads);
}

static bool is_tiny_transfer(const struct subject *subject, const struct operation *operation) {
  return is_transfer_operation(operation) && has_trait(operation, TRAIT_TINY) &&
         !has_trait(operation, TRAIT_IN_BATCH) && operation->count >= FEWEST_REPEATS &&
         !is_value_read(subject, operation);
}

static void tiny_transfers(const struct subject *subject, struct finding *finding) {
  struct culprits tiny = find_culprits(subject, is_tiny_transfer);
  if (tiny.count >= FEWEST_TINY_TRANSFERS) {
    const struct operation *main = point_at(subject, finding, &tiny);
    remove_their_waits(subject, &tiny,
                       main->key.action == ACTION_DOWNLOAD ? TRAIT_AFTER_DOWNLOAD
                                                           : TRAIT_AFTER_UPLOAD);
    remove_commands(subject, &tiny);
    SAY(finding, "Transfers of only %s%s are made %s. Each costs more to start than to carry out.",
        as_bytes(mean_bytes(main)).text, at_line(finding->site).text,
        how_often(subject, &tiny).text);
    SHOW(finding, "they moved %s in all", as_bytes(tiny.bytes).text);
  }
  culprits_free(&tiny);
}

/* Within a device, a transfer competes with the kernels for the same memory. */
static bool is_streamed(const struct subject *subject, const struct operation *operation) {
  if (has_trait(operation, TRAIT_TINY) || edit_of(subject->earlier, operation)->is_aside)
    return false;
  return is_repeated(operation, ACTION_UPLOAD) ||
         (is_repeated(operation, ACTION_DOWNLOAD) && !is_array_read(subject, operation));
}

static bool blocks_needlessly(const struct subject *subject, const struct operation *operation) {
  bool is_single_upload =
      is_repeated(operation, ACTION_UPLOAD) && 2 * operation->in_rows < operation->count;
  return has_trait(operation, TRAIT_BLOCKING) && !edit_of(subject->earlier, operation)->no_wait &&
         (is_single_upload || is_streamed(subject, operation));
}

static void blocking_transfers(const struct subject *subject, struct finding *finding) {
  struct culprits blocking = find_culprits(subject, blocks_needlessly);
  if (blocking.count) {
    FOR_EACH (transfer, blocking.all)
      edit_of(subject->edit, *transfer)->no_wait = true;
    remove_their_waits(subject, &blocking, TRAIT_AFTER_UPLOAD);
    point_at(subject, finding, &blocking);
    SAY(finding,
        "The host blocks on a transfer %s%s, and prepares no work for the device meanwhile.",
        how_often(subject, &blocking).text, at_line(finding->site).text);
    SHOW(finding, "they moved %s in %s", as_bytes(blocking.bytes).text,
         as_time(blocking.device_ns).text);
  }
  culprits_free(&blocking);
}

static bool could_overlap(const struct subject *subject, const struct operation *operation) {
  return !is_on_cpu(operation) && is_streamed(subject, operation);
}

static void no_overlap(const struct subject *subject, struct finding *finding) {
  struct culprits transfers = find_culprits(subject, could_overlap);
  if (transfers.count && (double)transfers.device_ns >= steady_span_ns(subject) / 20) {
    FOR_EACH (transfer, transfers.all) {
      struct operation_edit *costs = edit_of(subject->edit, *transfer);
      costs->is_aside = costs->no_wait = true;
    }
    remove_their_waits(subject, &transfers, TRAIT_AFTER_UPLOAD | TRAIT_AFTER_DOWNLOAD);
    point_at(subject, finding, &transfers);
    SAY(finding, "Transfers%s take turns with the kernels %s, and could run beside them.",
        at_line(finding->site).text, how_often(subject, &transfers).text);
    SHOW(finding, "they moved %s in %s", as_bytes(transfers.bytes).text,
         as_time(transfers.device_ns).text);
  }
  culprits_free(&transfers);
}

static bool is_pageable(const struct subject *subject, const struct operation *operation) {
  (void)subject;
  return has_trait(operation, TRAIT_PAGEABLE);
}

/* Pinned memory is commonly about twice as fast. */
static void pageable_transfers(const struct subject *subject, struct finding *finding) {
  struct culprits pageable = find_culprits(subject, is_pageable);
  if (pageable.count) {
    FOR_EACH (transfer, pageable.all)
      edit_of(subject->edit, *transfer)->device /= 2;
    point_at(subject, finding, &pageable);
    SAY(finding,
        "Transfers%s moved %s through pageable host memory, which the driver has to stage.",
        at_line(finding->site).text, as_bytes(pageable.bytes).text);
    SHOW(finding, "%s large %s at %s", as_count(pageable.count).text,
         plural(pageable.count, "transfer", "transfers"),
         as_bandwidth(pageable.bytes, pageable.device_ns).text);
  }
  culprits_free(&pageable);
}

const struct detector transfer_detectors[] = {
    {"repeated-uploads", repeated_uploads, EDITS_GRAPH | IS_EASY, 0,
     "If it does not change, upload it once, before the loop."},
    {"tiny-transfers", tiny_transfers, EDITS_GRAPH, 0,
     "Gather them into one transfer, or pass small values as kernel arguments."},
    {"blocking-transfers", blocking_transfers, EDITS_GRAPH | IS_EASY | OVERLAPS, 0,
     "Make it asynchronous, and wait only where the host needs the data."},
    {"pageable-transfers", pageable_transfers, EDITS_GRAPH | IS_EASY, 0,
     "Use pinned memory, as from cudaMallocHost, hipHostMalloc or pin_memory=True."},
    {"no-overlap", no_overlap, EDITS_GRAPH, 0,
     "Keep the data on the device; or copy the next part on another queue or stream while this one "
     "computes."},
    {0},
};
