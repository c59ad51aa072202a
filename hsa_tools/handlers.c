#include "hsa_tools/handlers.h"

#include "hsa_tools/flights.h"
#include "hsa_tools/hip_calls.h"
#include "recorder/lock.h"

#include <stdlib.h>
#include <sys/queue.h>

struct handler {
  hsa_signal_t signal;
  hsa_signal_value_t limit; /* it is due below this, if it is in the list */
  hsa_amd_signal_handler function;
  void *context;
  bool is_listed;
  TAILQ_ENTRY(handler) list;
};

/* The runtime runs due handlers in any order. A graph's launch has one that may free the graph, and
 * an earlier one that reads it if HIP 7.2 has a tracer callback. So these keep their order. */
static TAILQ_HEAD(, handler) of_graphs = TAILQ_HEAD_INITIALIZER(of_graphs);
static struct guest_lock lock;
HOLD_ACROSS_FORKS(lock);

static void add_to_list(struct handler *handler) {
  if (!guest_lock(&lock))
    return;
  TAILQ_INSERT_TAIL(&of_graphs, handler, list);
  handler->is_listed = true;
  guest_unlock(&lock);
}

static bool has_earlier_due(const struct handler *handler) {
  for (const struct handler *each = TAILQ_FIRST(&of_graphs); each != handler;
       each = TAILQ_NEXT(each, list))
    if (REAL(hsa_signal_load_scacquire)(each->signal) < each->limit)
      return true;
  return false;
}

/* Returns false if the handler has to wait for its turn. */
static bool take_from_list(struct handler *handler, bool in_turn) {
  if (!handler->is_listed || !guest_lock(&lock))
    return true;
  handler->is_listed = in_turn && has_earlier_due(handler);
  if (!handler->is_listed)
    TAILQ_REMOVE(&of_graphs, handler, list);
  guest_unlock(&lock);
  return !handler->is_listed;
}

static void discard(struct handler *handler) {
  take_from_list(handler, false);
  if (!handler->is_listed)
    free(handler);
}

/* A handler that stays is called again, after the others that are due. */
static bool run_handler(hsa_signal_value_t value, void *context) {
  struct handler *handler = context;
  if (!take_from_list(handler, true))
    return true;
  flights_catch_up(handler->signal);
  bool stays = handler->function(value, handler->context);
  if (!stays)
    discard(handler);
  return stays;
}

static hsa_status_t add_handler(hsa_signal_t signal, hsa_signal_condition_t condition,
                                hsa_signal_value_t value, hsa_amd_signal_handler function,
                                void *context) {
  struct handler *handler = function ? malloc(sizeof *handler) : NULL;
  if (!handler)
    return REAL(hsa_amd_signal_async_handler)(signal, condition, value, function, context);
  *handler =
      (struct handler){.signal = signal, .limit = value, .function = function, .context = context};
  const struct hip_call *hip = hip_call_in_progress();
  if (hip && hip->launches_graph && condition == HSA_SIGNAL_CONDITION_LT)
    add_to_list(handler);
  hsa_status_t status =
      REAL(hsa_amd_signal_async_handler)(signal, condition, value, run_handler, handler);
  if (status != HSA_STATUS_SUCCESS)
    discard(handler);
  return status;
}

void handlers_stop(void) {
  if (!guest_lock(&lock))
    return;
  for (struct handler *handler; (handler = TAILQ_FIRST(&of_graphs)); handler->is_listed = false)
    TAILQ_REMOVE(&of_graphs, handler, list);
  guest_unlock(&lock);
}

const struct hook handler_hooks[] = {HOOK(hsa_amd_signal_async_handler, add_handler), {0}};
