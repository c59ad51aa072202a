/* Findings on transfers between host and device. */
#include "analysis/findings/detector.h"
#include "analysis/findings/objects.h"

enum { FEWEST_REPEATS = 5, FEWEST_TINY_TRANSFERS = 50, LARGEST_VALUE_BYTES = 256 };

static bool is_mostly(uint64_t part, const struct operation *operation) {
  return 4 * (part + 2) >= 3 * operation->count && 2 * part >= operation->count;
}

static bool is_about(uint64_t a, uint64_t b) {
  return a / 2 <= b && b / 2 <= a;
}

static double steady_span_ns(const struct subject *subject) {
  return (double)(subject->graph->steady.end - subject->graph->steady.start);
}

static uint64_t mean_bytes(const struct operation *operation) {
  return operation->bytes / operation->count;
}

static bool is_repeated(const struct operation *operation, enum action action) {
  return operation->key.action == action && operation->count - operation->in_rows >= FEWEST_REPEATS;
}

/* The waits that go with some transfers: those of that trait, about as many as the transfers. */
static void remove_their_waits(const struct subject *subject, const struct culprits *transfers,
                               unsigned traits) {
  FOR_EACH_OPERATION(wait, subject->graph) {
    if (wait->key.action != ACTION_WAIT || has_trait(wait, TRAIT_UNRECORDED) ||
        (traits && !has_trait(wait, traits)))
      continue;
    bool goes_with_them = is_about(wait->count, transfers->count);
    FOR_EACH (transfer, transfers->all)
      goes_with_them |= is_about(wait->count, (*transfer)->count);
    if (goes_with_them)
      edit_scale(subject->edit, wait, 0);
  }
}

static void remove_commands(const struct subject *subject, const struct culprits *commands) {
  bool shares_lines = false;
  FOR_EACH (command, commands->all) {
    edit_scale(subject->edit, *command, 0);
    shares_lines |= launches_kernels(subject->graph, (*command)->place.line);
  }
  remove_objects_beside(subject, commands);
  edit_remove_lines(subject->edit, subject->earlier, shares_lines ? LAUNCHING_TIME : WHOLE_LINE);
}

/* The data is not recorded. But to fill the memory anew, the host would have to run for about as
 * long as the transfer takes, or to download into it. */
static bool is_unchanged_upload(const struct subject *subject, const struct operation *upload) {
  if (!is_repeated(upload, ACTION_UPLOAD) || has_trait(upload, TRAIT_TINY) ||
      !is_mostly(upload->same_address, upload))
    return false;
  FOR_EACH_OPERATION(other, subject->graph)
  if (other->key.action == ACTION_DOWNLOAD && other->count >= FEWEST_REPEATS &&
      (other->addresses[0] == upload->addresses[0] || other->addresses[1] == upload->addresses[0]))
    return false;
  double working_ns = 0;
  FOR_EACH (share, subject->graph->shares)
    if (!share->is_launching && share->place.state != GTAP_SLEEPING)
      working_ns +=
          share->fraction * share->kind->steady_ns * *edit_of_share(subject->earlier, share);
  return 2 * working_ns < (double)upload->device_ns;
}

/* The uploads that follow those downloads, and are of about their size. */
static struct culprits find_ways_back(const struct subject *subject,
                                      const struct culprits *downloads) {
  struct culprits uploads = {0};
  FOR_EACH_OPERATION(upload, subject->graph) {
    if (!is_repeated(upload, ACTION_UPLOAD) || !has_trait(upload, TRAIT_AFTER_DOWNLOAD) ||
        is_mostly(upload->next_address, upload))
      continue;
    bool matches = false;
    FOR_EACH (download, downloads->all)
      matches |=
          is_about(upload->count, (*download)->count) &&
          (has_trait(upload, TRAIT_TINY) || is_about(mean_bytes(upload), mean_bytes(*download)));
    if (matches && !is_unchanged_upload(subject, upload))
      add_culprit(&uploads, upload);
  }
  return uploads;
}

static void say_round_trips(const struct subject *subject, struct finding *finding,
                            const struct culprits *downloads, const struct culprits *uploads) {
  const struct operation *main = point_at(subject, finding, downloads);
  struct figure bytes = as_bytes(mean_bytes(main));
  if (uploads->count) {
    SAY(finding, "The host reads %s back %s%s, and sends data to the device again%s.", bytes.text,
        how_often(subject, downloads).text, at_line(finding->site).text,
        at_line(uploads->all.items[0]->place.line).text);
    finding->remedy = "Keep the data on the device, and do the work in between in a kernel.";
  } else {
    SAY(finding, "The host reads %s back %s%s, and the device has no work until it has.",
        bytes.text, how_often(subject, downloads).text, at_line(finding->site).text);
  }
  SHOW(finding, "%s transfers moved %s in %s", as_count(downloads->count + uploads->count).text,
       as_bytes(downloads->bytes + uploads->bytes).text,
       as_time(downloads->device_ns + uploads->device_ns).text);
}

static bool is_awaited(const struct subject *subject, const struct operation *download) {
  return has_trait(download, TRAIT_BLOCKING) ||
         2 * subject->graph->waits_for_downloads >= download->count;
}

static bool is_value_read(const struct subject *subject, const struct operation *operation) {
  return is_repeated(operation, ACTION_DOWNLOAD) && has_trait(operation, TRAIT_TINY) &&
         !is_mostly(operation->in_rows, operation) && is_awaited(subject, operation);
}

/* Reads that fill an array piece by piece are the program's output. */
static bool is_array_read(const struct subject *subject, const struct operation *operation) {
  return is_repeated(operation, ACTION_DOWNLOAD) && !has_trait(operation, TRAIT_TINY) &&
         !is_mostly(operation->next_address, operation) && is_awaited(subject, operation);
}

/* What the host does straight after a read is taken to need it, so no edit of the read hides that.
 */
static bool works_on_results(const struct subject *subject, const struct culprits *downloads) {
  double ns = 0;
  FOR_EACH (share, subject->graph->shares) {
    const struct operation *before = share->kind->key.before;
    bool is_after_read =
        before && (before->key.action == ACTION_DOWNLOAD || before->key.action == ACTION_WAIT);
    if (is_after_read && !share->is_launching &&
        !launches_kernels(subject->graph, share->place.library))
      ns += share->fraction * share->kind->steady_ns * *edit_of_share(subject->earlier, share);
  }
  return ns > MAX((double)downloads->device_ns, steady_span_ns(subject) / 10);
}

/* A line may launch kernels only to compute the value that it reads, as for an energy. That is not
 * so if it launches the step itself, which shows in there being no other line that does. */
static void remove_kernels_for_value(const struct subject *subject, struct finding *finding) {
  uint64_t turns = 0;
  uint64_t elsewhere = 0;
  uint64_t elsewhere_ns = 0;
  struct culprits kernels = {0};
  FOR_EACH_OPERATION(operation, subject->graph) {
    bool is_there =
        finding->site && finding->site->key.file && operation->place.line == finding->site;
    if (operation->key.action == ACTION_KERNEL && is_there)
      add_culprit(&kernels, operation);
    if (operation->key.action == ACTION_KERNEL && !is_there) {
      elsewhere += operation->count;
      elsewhere_ns += operation->device_ns;
    }
    if (operation->key.action == ACTION_DOWNLOAD && is_there)
      turns = MAX(turns, operation->count - operation->in_rows);
  }
  /* That is a guess, and worth making only where those kernels cost much. */
  if (3 * kernels.device_ns > elsewhere_ns && 2 * elsewhere >= turns) {
    remove_commands(subject, &kernels);
    SHOW(finding, "that line's kernels ran for %s, and are taken to be needed only for the value",
         as_time(kernels.device_ns).text);
    finding->remedy = "Compute and read that value only once in many steps, or after the loop.";
  }
  culprits_free(&kernels);
}

static void round_trips(const struct subject *subject, struct finding *finding,
                        operation_test *test) {
  struct culprits downloads = find_culprits(subject, test);
  keep_frequent(&downloads);
  struct culprits uploads = find_ways_back(subject, &downloads);
  if (downloads.count) {
    bool is_only_a_value =
        downloads.bytes / downloads.count <= LARGEST_VALUE_BYTES && !uploads.count;
    bool needs_no_wait = is_only_a_value || !works_on_results(subject, &downloads);
    if (needs_no_wait)
      remove_their_waits(subject, &downloads, 0);
    remove_commands(subject, &downloads);
    remove_commands(subject, &uploads);
    FOR_EACH (download, downloads.all)
      edit_of(subject->edit, *download)->no_wait = needs_no_wait;
    say_round_trips(subject, finding, &downloads, &uploads);
    if (is_only_a_value)
      remove_kernels_for_value(subject, finding);
  }
  culprits_free(&uploads);
  culprits_free(&downloads);
}

static void values_read(const struct subject *subject, struct finding *finding) {
  round_trips(subject, finding, is_value_read);
}

static void arrays_read(const struct subject *subject, struct finding *finding) {
  round_trips(subject, finding, is_array_read);
}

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
    {"round-trips", values_read, EDITS_GRAPH, 0,
     "If you can do without it, read it only once in many steps, or collect the values on the "
     "device and read them after the loop."},
    {"round-trips", arrays_read, EDITS_GRAPH | IS_EASY, 0,
     "Read it less often, or reduce it on the device and read only the result."},
    {"repeated-uploads", repeated_uploads, EDITS_GRAPH | IS_EASY, 0,
     "If it does not change, upload it once, before the loop."},
    {"tiny-transfers", tiny_transfers, EDITS_GRAPH, 0,
     "Gather them into one transfer, or pass small values as kernel arguments."},
    {"blocking-transfers", blocking_transfers, EDITS_GRAPH | IS_EASY, 0,
     "Make it asynchronous, and wait only where the host needs the data."},
    {"pageable-transfers", pageable_transfers, EDITS_GRAPH | IS_EASY, 0,
     "Use pinned memory, as from cudaMallocHost, hipHostMalloc or pin_memory=True."},
    {"no-overlap", no_overlap, EDITS_GRAPH, 0,
     "Keep the data on the device; or copy the next part on another queue or stream while this one "
     "computes."},
    {0},
};
