#include "analysis/model/edit.h"

struct edit edit_create(const struct wait_graph *graph) {
  size_t operations = graph->operations.entries.count;
  struct edit edit = {graph, must(calloc(operations + 1, sizeof *edit.operations)),
                      must(calloc(graph->shares.count + 1, sizeof *edit.shares))};
  for (size_t at = 0; at < operations; at++)
    edit.operations[at] = (struct operation_edit){1, 1, 1, 1, false, false};
  for (size_t at = 0; at < graph->shares.count; at++)
    edit.shares[at] = 1;
  return edit;
}

void edit_copy(struct edit *to, const struct edit *from) {
  const struct wait_graph *graph = from->graph;
  memcpy(to->operations, from->operations,
         graph->operations.entries.count * sizeof *to->operations);
  memcpy(to->shares, from->shares, graph->shares.count * sizeof *to->shares);
}

void edit_free(struct edit *edit) {
  free(edit->operations);
  free(edit->shares);
}

void edit_scale(struct edit *edit, const struct operation *operation, double factor) {
  struct operation_edit *costs = edit_of(edit, operation);
  costs->call *= factor;
  costs->overhead *= factor;
  costs->stall *= factor;
  costs->device *= factor;
  costs->no_wait |= factor == 0;
}

static bool has_gone(const struct edit *edit, const struct edit *earlier,
                     const struct operation *operation) {
  return operation && is_removed(edit, operation) && !is_removed(earlier, operation);
}

static bool is_on_line_of(const struct host_share *share, const struct operation *operation) {
  return operation && share->place.line && share->place.line == operation->place.line;
}

void edit_remove_lines(struct edit *edit, const struct edit *earlier, enum line_time extent) {
  FOR_EACH (share, edit->graph->shares) {
    const struct operation *before = share->kind->key.before;
    const struct operation *after = share->kind->key.after;
    /* Time on a line with several calls prepares the next of them. */
    bool is_of_before = is_on_line_of(share, before) &&
                        (!is_on_line_of(share, after) || before->key.action >= ACTION_BUILD);
    bool is_of_after = is_on_line_of(share, after) || (share->is_launching && !is_of_before);
    bool belongs = (is_of_before && has_gone(edit, earlier, before)) ||
                   (is_of_after && has_gone(edit, earlier, after));
    bool is_own_work = !share->place.in_import &&
                       (share->place.state == MIXED_STATES || !is_blocked(share->place.state) ||
                        share->place.state == GTAP_IN_IO);
    if (belongs && (share->is_launching || (extent == WHOLE_LINE && is_own_work)))
      *edit_of_share(edit, share) = 0;
  }
}
