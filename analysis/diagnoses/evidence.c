#include "analysis/diagnoses/evidence.h"

#include "analysis/describe.h"
#include "support/units.h"

#include <inttypes.h>

bool was_enqueueing(const struct process_totals *left) {
  FOR_EACH (call, left->open_calls)
    if (call->call.function->traits & (GTAP_ENQUEUES | GTAP_LAUNCHES))
      return true;
  return false;
}

bool was_in_a_call_of_note(const struct process_totals *left) {
  FOR_EACH (call, left->open_calls)
    if (!(call->call.function->traits & (GTAP_RELEASES | GTAP_RETAINS)))
      return true;
  return false;
}

void add_unfinished_work(struct diagnosis *diagnosis, const struct process_totals *left) {
  for (size_t at = 0; at < MIN(left->open_calls.count, REMEMBERED); at++) {
    const struct event *call = &left->open_calls.items[at];
    diagnosis_add_evidence(diagnosis, "thread %" PRIu64 " was inside %s", call->thread,
                           call->call.function->name);
  }
  if (left->open_calls.count > REMEMBERED)
    diagnosis_add_evidence(diagnosis, "and %zu more threads were inside calls",
                           left->open_calls.count - REMEMBERED);
  struct text list = {0};
  for (size_t at = 0; at < left->unfinished_kept; at++) {
    OWNED char *command = describe_command(&left->unfinished[at].command);
    text_separate(&list, ", ");
    text_add(&list, "%s", command);
  }
  if (left->unfinished_count > REMEMBERED)
    text_add(&list, " and %s more", as_count(left->unfinished_count - REMEMBERED).text);
  if (list.length)
    diagnosis_add_evidence(diagnosis, "still in flight: %s", list.bytes);
  free(list.bytes);
}

static void add_last_calls(struct diagnosis *diagnosis, const struct process_totals *left,
                           bool is_behind) {
  struct text list = {0};
  for (size_t at = 0; at < left->last_call_count; at++) {
    const struct event *call = &left->last_calls[at];
    text_separate(&list, ", ");
    text_add(&list, "%s", call->call.function->name);
    if (call->call.status) {
      text_add(&list, " = ");
      api_add_status(&list, call->source->api, call->call.status);
    }
  }
  if (list.length)
    diagnosis_add_evidence(diagnosis, "the last calls%s were %s",
                           is_behind ? " that were saved" : "", list.bytes);
  free(list.bytes);
}

void add_last_moments(struct diagnosis *diagnosis, const struct totals *totals,
                      const struct process *process) {
  const struct process_totals *left = left_by(totals, process);
  bool is_behind = process_lacks_last_calls(process);
  for (size_t at = left->open_range_count; at-- > 0;)
    diagnosis_add_evidence(diagnosis, "thread %" PRIu64 " was %sin the range %s",
                           left->open_ranges[at].thread, is_behind ? "last seen " : "",
                           left->open_ranges[at].name);
  if (!left->open_calls.count && left->last_call_count && !is_behind)
    diagnosis_add_evidence(diagnosis, "no thread was inside a recorded call");
  add_unfinished_work(diagnosis, left);
  add_last_calls(diagnosis, left, is_behind);
}

bool was_got_over(const struct totals *totals, struct moment last_failure) {
  return left_by(totals, last_failure.source->process)->last_launch > last_failure.time;
}

/* A refused query counts only if the process gave up before it had a queue to work with. */
static bool is_evidence(const struct totals *totals, const struct failure *failure) {
  if (failure_is_an_answer(failure) && failure->last.source->queues.count)
    return false;
  return !was_got_over(totals, failure->last);
}

void add_failures(struct diagnosis *diagnosis, const struct totals *totals, const char *run) {
  size_t shown = 0;
  FOR_EACH (entry, totals->failures.entries) {
    const struct failure *failure = *entry;
    if ((run && failure->first.source->run != run && failure->last.source->run != run) ||
        !is_evidence(totals, failure) || shown++ >= REMEMBERED)
      continue;
    OWNED char *what = describe_failure(failure);
    OWNED char *who = describe_process(failure->first.source->process);
    diagnosis_add_evidence(diagnosis, "%s, first at %s in %s", what,
                           as_time((uint64_t)MAX(failure->first.start, 0)).text, who);
  }
}
