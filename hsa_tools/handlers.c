#include "hsa_tools/handlers.h"

#include "hsa_tools/hip_current_call.h"
#include "hsa_tools/hip_runtime.h"
#include "hsa_tools/tracker.h"
#include "recorder/lock.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/queue.h>

enum { PATIENCE_NS = 20 * NS_PER_MS, NAP_NS = 20000 };

struct handler {
  hsa_signal_t signal;
  hsa_signal_value_t limit; /* it is due below this, if it is in the list */
  hsa_amd_signal_handler function;
  void *context;
  bool is_of_hip;
  bool reads_stream;
  /* The lock guards the rest. */
  bool is_listed;
  bool is_running;
  bool is_late; /* its stream may be gone */
  TAILQ_ENTRY(handler) list;
};

/* HIP's, until they have run once. */
static TAILQ_HEAD(, handler) of_hip = TAILQ_HEAD_INITIALIZER(of_hip);
static struct guest_lock lock;
HOLD_ACROSS_FORKS(lock);

static void add_to_list(struct handler *handler) {
  if (!guest_lock(&lock))
    return;
  TAILQ_INSERT_TAIL(&of_hip, handler, list);
  handler->is_listed = true;
  guest_unlock(&lock);
}

static void unlist(struct handler *handler) {
  if (handler->is_listed)
    TAILQ_REMOVE(&of_hip, handler, list);
  handler->is_listed = false;
}

/* Returns false if it may still be in the list, and so must not be freed. */
static bool take_from_list(struct handler *handler) {
  if (!handler->is_of_hip)
    return true;
  if (!guest_lock(&lock))
    return false;
  unlist(handler);
  guest_unlock(&lock);
  return true;
}

static bool is_due(const struct handler *handler) {
  return handler->is_running || REAL(hsa_signal_load_scacquire)(handler->signal) < handler->limit;
}

/* Returns false if an earlier one has to run first. */
static bool take_turn(struct handler *handler, bool *is_late) {
  if (!handler->is_of_hip || !guest_lock(&lock))
    return true;
  const struct handler *first = handler->is_listed ? TAILQ_FIRST(&of_hip) : handler;
  while (first != handler && !is_due(first))
    first = TAILQ_NEXT(first, list);
  handler->is_running = first == handler;
  *is_late = handler->is_late;
  guest_unlock(&lock);
  return first == handler;
}

/* A handler that stays is called again, after the others that are due. */
static bool run_handler(hsa_signal_value_t value, void *context) {
  struct handler *handler = context;
  bool is_late = false;
  if (!take_turn(handler, &is_late))
    return true;
  tracker_catch_up(handler->signal);
  bool is_suspended = is_late && hip_runtime_suspend_callback();
  bool stays = handler->function(value, handler->context);
  if (is_suspended)
    hip_runtime_resume_callback();
  if (take_from_list(handler) && !stays)
    free(handler);
  return stays;
}

/* Returns whether one that reads its stream is due. With `gives_up`, those become late. */
static bool any_to_wait_for(bool gives_up) {
  bool is_found = false;
  if (!guest_lock(&lock))
    return false;
  for (struct handler *each = TAILQ_FIRST(&of_hip); each; each = TAILQ_NEXT(each, list)) {
    if (each->reads_stream && !each->is_late && is_due(each)) {
      each->is_late = gives_up;
      is_found = true;
    }
  }
  guest_unlock(&lock);
  return is_found && !gives_up;
}

void handlers_catch_up(void) {
  if (!hip_call_has_role(hip_call_in_progress(), HIP_ENDS_STREAMS))
    return;
  int kept_errno = errno;
  uint64_t deadline = os_steady_ns() + PATIENCE_NS;
  while (any_to_wait_for(os_steady_ns() > deadline))
    nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
  errno = kept_errno;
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
  handler->reads_stream =
      hip_call_has_trait(hip, GTAP_LAUNCHES) && hip_runtime_reads_streams_late();
  handler->is_of_hip = hip && condition == HSA_SIGNAL_CONDITION_LT;
  if (handler->is_of_hip)
    add_to_list(handler);
  hsa_status_t status =
      REAL(hsa_amd_signal_async_handler)(signal, condition, value, run_handler, handler);
  if (status != HSA_STATUS_SUCCESS && take_from_list(handler))
    free(handler);
  return status;
}

void handlers_forget_signal(hsa_signal_t signal) {
  if (!guest_lock(&lock))
    return;
  for (struct handler *each = TAILQ_FIRST(&of_hip), *next = NULL; each; each = next) {
    next = TAILQ_NEXT(each, list);
    if (each->signal.handle == signal.handle && !each->is_running)
      unlist(each);
  }
  guest_unlock(&lock);
}

void handlers_stop(void) {
  if (!guest_lock(&lock))
    return;
  while (!TAILQ_EMPTY(&of_hip))
    unlist(TAILQ_FIRST(&of_hip));
  guest_unlock(&lock);
}

const struct hook handler_hooks[] = {HOOK(hsa_amd_signal_async_handler, add_handler), {0}};
