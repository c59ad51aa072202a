/* Findings on data that the host reads back in a loop. */
#include "analysis/findings/transfer_kinds.h"

enum { LARGEST_VALUE_BYTES = 256 };

/* The uploads that follow those downloads, and are of about their size. */
static struct culprits find_ways_back(const struct subject *subject,
                                      const struct culprits *downloads) {
  struct culprits uploads = {0};
  FOR_EACH_OPERATION (upload, subject->graph) {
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
  struct figure mean = as_bytes(downloads->bytes / downloads->count);
  bool are_alike = strcmp(mean.text, as_bytes(mean_bytes(main)).text) == 0;
  OWNED char *bytes = format_text("%s%s", are_alike ? "" : "an average of ", mean.text);
  if (uploads->count) {
    SAY(finding, "The host reads %s back %s%s, and sends data to the device again%s.", bytes,
        how_often(subject, downloads).text, at_line(finding->site).text,
        at_line(uploads->all.items[0]->place.line).text);
    finding->remedy = "Keep the data on the device, and do the work in between in a kernel.";
  } else {
    SAY(finding, "The host reads %s back %s%s, and the device has no work until it has.", bytes,
        how_often(subject, downloads).text, at_line(finding->site).text);
  }
  SHOW(finding, "%s transfers moved %s in %s", as_count(downloads->count + uploads->count).text,
       as_bytes(downloads->bytes + uploads->bytes).text,
       as_time(downloads->device_ns + uploads->device_ns).text);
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
  FOR_EACH_OPERATION (operation, subject->graph) {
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

const struct detector round_trip_detectors[] = {
    {"round-trips", values_read, EDITS_GRAPH, 0,
     "If you can do without it, read it only once in many steps, or collect the values on the "
     "device and read them after the loop."},
    {"round-trips", arrays_read, EDITS_GRAPH | IS_EASY, 0,
     "Read it less often, or reduce it on the device and read only the result."},
    {0},
};
