/* What the CUDA driver calls, and the bridge's life from there to exit. */
#include "base/os/exiting.h"
#include "cupti_bridge/bridge.h"
#include "cupti_bridge/calls.h"
#include "cupti_bridge/counting.h"
#include "cupti_bridge/devices.h"
#include "cupti_bridge/graphs.h"
#include "cupti_bridge/library.h"
#include "cupti_bridge/notices.h"
#include "cupti_bridge/other_tools.h"
#include "cupti_bridge/streams.h"
#include "cupti_bridge/tracing.h"
#include "recorder/code.h"
#include "recorder/lock.h"

#include <stdlib.h>

EXPORTED int InitializeInjection(void);

enum { LONGEST_FLUSH_S = 10 };

#define PROTON "Triton's Proton"

/* Held while the timer works, so that exit does not overlap with it. */
static struct guest_lock timer_lock;
static bool timer_stopped;
static uint32_t owner; /* the process that subscribed */

static bool is_active(void) {
  return LOAD_RELAXED(tracing_state) != TRACING_OVER;
}

static void on_resource(uint32_t id, const struct resource_callback *resource) {
  const struct module_descriptor *module = resource->descriptor;
  if (id == RESOURCE_CONTEXT_ENDING)
    counting_forget_context(resource->context);
  else if (id == RESOURCE_STREAM_CREATED || id == RESOURCE_STREAM_ENDING)
    streams_set_context(resource->stream, id == RESOURCE_STREAM_CREATED ? resource->context : NULL);
  else if (!resource->descriptor)
    return;
  else if (id == RESOURCE_NODE_CREATED)
    graphs_create_node(resource->descriptor);
  else if (id == RESOURCE_NODE_CLONED)
    graphs_clone_node(resource->descriptor);
  else if (id == RESOURCE_MODULE_LOADED)
    code_keep(GTAP_CODE_CUBIN, module->cubin, module->length, NULL);
}

/* CUPTI may say why it refuses while the bridge is still starting. */
static void on_state(uint32_t id, const struct state_callback *notice) {
  if (os_process_id() != owner)
    return;
  notices_take(id, notice);
  if (id == STATE_FATAL_ERROR)
    tracing_fail();
}

static void on_callback(void *user_data, uint32_t domain, uint32_t id, const void *data) {
  (void)user_data;
  int kept_errno = errno;
  if ((domain == DOMAIN_DRIVER || domain == DOMAIN_RUNTIME) && is_active())
    calls_take(domain, id, data);
  else if (domain == DOMAIN_RESOURCE && is_active())
    on_resource(id, data);
  else if (domain == DOMAIN_STATE)
    on_state(id, data);
  errno = kept_errno;
}

/* Naming a CUPTI shows that the user wants the bridge all the same. */
static bool is_proton_waiting(void) {
  static bool is_waiting;
  if (!is_waiting && !collector_settings()->values[OPTION_CUPTI].text)
    is_waiting = other_tools_has_proton();
  return is_waiting;
}

/* CUPTI's own timer delivers only full buffers, so a quiet program needs this thread. */
static void tick_regularly(void *unused) {
  (void)unused;
  for (bool running = true; running;) {
    os_sleep(TRACING_TICK_NS);
    if (!guest_lock(&timer_lock))
      break;
    running = !timer_stopped && is_active();
    if (running)
      devices_describe_when_ready();
    if (running && is_proton_waiting())
      calls_give_way(PROTON);
    if (running)
      tracing_tick();
    guest_unlock(&timer_lock);
  }
}

/* Signals stay as they are, so that a flush which hangs can be interrupted. */
static void flush_at_exit(void) {
  int kept_errno = errno;
  if (!is_active() || !guest_lock_within(&timer_lock, LONGEST_FLUSH_S))
    return;
  timer_stopped = true;
  guest_unlock(&timer_lock);
  devices_describe_when_ready();
  tracing_end();
  errno = kept_errno;
}

static void enable_other_callbacks(void) {
  static const uint32_t resources[] = {RESOURCE_CONTEXT_ENDING, RESOURCE_STREAM_CREATED,
                                       RESOURCE_STREAM_ENDING, RESOURCE_NODE_CREATED,
                                       RESOURCE_NODE_CLONED};
  for (size_t at = 0; at < COUNT_OF(resources); at++)
    cupti.EnableCallback(1, cupti_subscriber, DOMAIN_RESOURCE, resources[at]);
  if (code_is_wanted())
    cupti.EnableCallback(1, cupti_subscriber, DOMAIN_RESOURCE, RESOURCE_MODULE_LOADED);
  for (uint32_t id = STATE_FATAL_ERROR; id <= STATE_WARNING; id++)
    cupti.EnableCallback(1, cupti_subscriber, DOMAIN_STATE, id); /* not in older releases */
}

static void start(void) {
  static struct os_thread timer;
  if (!bridge_start("cuda"))
    return;
  if (is_proton_waiting()) {
    tracing_give_up(PROTON);
    return;
  }
  owner = os_process_id();
  counting_wanted = collector_settings()->values[OPTION_COUNTERS].text;
  /* The counters cannot be shared. */
  if (!library_subscribe(on_callback, !counting_wanted && !other_tools_need_older_interface()))
    return;
  enable_other_callbacks();
  if (tracing_start() != 0) {
    cupti.Unsubscribe(cupti_subscriber);
    return;
  }
  if (!os_at_exit(flush_at_exit))
    calls_flush_after_waits();
  os_thread_start_background(&timer, "gputap-flush", tick_regularly);
}

/* Always succeeds, so that the program runs on whatever became of the bridge. */
int InitializeInjection(void) {
  static bool started;
  if (!EXCHANGE(started, true))
    KEEPING_ERRNO(start());
  return 1;
}
