#include "analysis/findings/transfer_kinds.h"

#include "analysis/findings/objects.h"

/* An upload into new memory is slow, so a download of its size may show better what a copy takes.
 */
static double copying_ns(const struct subject *subject, const struct operation *upload) {
  double ns = (double)upload->device_ns;
  FOR_EACH_OPERATION (download, subject->graph)
    if (is_repeated(download, ACTION_DOWNLOAD) &&
        is_about(mean_bytes(download), mean_bytes(upload)))
      ns = MIN(ns, (double)download->device_ns * (double)upload->bytes / (double)download->bytes);
  return ns;
}

/* The data is not recorded. But to fill the memory anew, the host would have to run for about as
 * long as the transfer takes, or to download into it. */
bool is_unchanged_upload(const struct subject *subject, const struct operation *upload) {
  if (!is_repeated(upload, ACTION_UPLOAD) || has_trait(upload, TRAIT_TINY) ||
      !is_mostly(upload->same_address, upload))
    return false;
  FOR_EACH_OPERATION (other, subject->graph)
    if (other->key.action == ACTION_DOWNLOAD && other->count >= FEWEST_REPEATS &&
        (other->addresses[0] == upload->addresses[0] ||
         other->addresses[1] == upload->addresses[0]))
      return false;
  double working_ns = 0;
  FOR_EACH (share, subject->graph->shares)
    if (!share->is_launching && share->place.state != GTAP_SLEEPING)
      working_ns +=
          share->fraction * share->kind->steady_ns * *edit_of_share(subject->earlier, share);
  return 2 * working_ns < copying_ns(subject, upload);
}

static bool is_awaited(const struct subject *subject, const struct operation *download) {
  return has_trait(download, TRAIT_BLOCKING) ||
         2 * subject->graph->waits_for_downloads >= download->count;
}

bool is_value_read(const struct subject *subject, const struct operation *operation) {
  return is_repeated(operation, ACTION_DOWNLOAD) && has_trait(operation, TRAIT_TINY) &&
         !is_mostly(operation->in_rows, operation) && is_awaited(subject, operation);
}

/* Reads that fill an array piece by piece are the program's output. */
bool is_array_read(const struct subject *subject, const struct operation *operation) {
  return is_repeated(operation, ACTION_DOWNLOAD) && !has_trait(operation, TRAIT_TINY) &&
         !is_mostly(operation->next_address, operation) && is_awaited(subject, operation);
}

void remove_their_waits(const struct subject *subject, const struct culprits *transfers,
                        unsigned traits) {
  FOR_EACH_OPERATION (wait, subject->graph) {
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

void remove_commands(const struct subject *subject, const struct culprits *commands) {
  bool shares_lines = false;
  FOR_EACH (command, commands->all) {
    edit_scale(subject->edit, *command, 0);
    shares_lines |= launches_kernels(subject->graph, (*command)->place.line);
  }
  remove_objects_beside(subject, commands);
  edit_remove_lines(subject->edit, subject->earlier, shares_lines ? LAUNCHING_TIME : WHOLE_LINE);
}
