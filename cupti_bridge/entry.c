/* What the CUDA driver calls, and the bridge's life from there to exit. */
#include "cupti_bridge/bridge.h"
#include "cupti_bridge/buffers.h"
#include "cupti_bridge/calls.h"
#include "cupti_bridge/counting.h"
#include "cupti_bridge/devices.h"
#include "cupti_bridge/library.h"
#include "recorder/clock.h"
#include "recorder/code.h"
#include "recorder/file/saving.h"
#include "recorder/lock.h"
#include "recorder/recorder.h"

#include <stdio.h>
#include <stdlib.h>

EXPORTED int InitializeInjection(void);

enum { FLUSH_EVERY_NS = 100 * NS_PER_MS, LONGEST_FLUSH_S = 10 };

/* False in a forked child, where a call into CUPTI can hang for good. */
static bool active;
/* Held while the timer works, so that exit does not overlap with it. */
static struct guest_lock timer_lock;
static bool timer_stopped;

static void stand_down(void) {
  active = false;
}
AFTER_FORK(stand_down);

static void on_resource(uint32_t id, const struct resource_callback *resource) {
  if (id == RESOURCE_CONTEXT_ENDING) {
    buffers_flush();
    counting_forget_context(resource->context);
  } else if (id == RESOURCE_MODULE_LOADED && resource->descriptor) {
    const struct module_descriptor *module = resource->descriptor;
    code_keep(GTAP_CODE_CUBIN, module->cubin, module->length, NULL);
  }
}

static void on_callback(void *user_data, uint32_t domain, uint32_t id, const void *data) {
  (void)user_data;
  if (!LOAD_RELAXED(active))
    return;
  int kept_errno = errno;
  if (domain == DOMAIN_DRIVER || domain == DOMAIN_RUNTIME)
    calls_take(domain, id, data);
  else if (domain == DOMAIN_RESOURCE)
    on_resource(id, data);
  else if (domain == DOMAIN_STATE && id == STATE_FATAL_ERROR && EXCHANGE(active, false))
    recorder_note(GTAP_NOTE_NO_CUPTI, "CUPTI shut itself down after a fatal error");
  errno = kept_errno;
}

/* CUPTI's own timer delivers only full buffers, so a quiet program needs this thread. */
static void flush_regularly(void *unused) {
  (void)unused;
  for (bool running = true; running;) {
    os_sleep(FLUSH_EVERY_NS);
    if (!guest_lock(&timer_lock))
      break;
    running = !timer_stopped && LOAD_RELAXED(active);
    if (running) {
      devices_describe_when_ready();
      buffers_flush();
      saving_flush_if_due(clock_ticks());
    }
    guest_unlock(&timer_lock);
  }
}

static void start_timer(void) {
  static struct os_thread timer;
  os_thread_start_background(&timer, "gputap-flush", flush_regularly);
}

/* Signals stay as they are, so that a flush which hangs can be interrupted. */
static void flush_at_exit(void) {
  int kept_errno = errno;
  if (!LOAD_RELAXED(active) || !guest_lock_within(&timer_lock, LONGEST_FLUSH_S))
    return;
  timer_stopped = true;
  guest_unlock(&timer_lock);
  devices_describe_when_ready();
  buffers_flush_at_exit();
  errno = kept_errno;
}

static int enable(void *subscriber) {
  static const uint32_t other_kinds[] = {KIND_COPY, KIND_PEER_COPY, KIND_FILL, KIND_MEMORY};
  int status = cupti.ActivityRegisterCallbacks(buffers_give, buffers_take_back);
  if (status || (status = cupti.ActivityEnable(KIND_KERNEL)) ||
      (status = cupti.EnableDomain(1, subscriber, DOMAIN_DRIVER)) ||
      (status = cupti.EnableDomain(1, subscriber, DOMAIN_RUNTIME)))
    return status;
  for (size_t at = 0; at < COUNT_OF(other_kinds); at++)
    if ((status = cupti.ActivityEnable(other_kinds[at])))
      guest_log("cuda: CUPTI refused activity kind %u with status %d", other_kinds[at], status);
  cupti.EnableCallback(1, subscriber, DOMAIN_RESOURCE, RESOURCE_CONTEXT_ENDING);
  if (code_is_wanted())
    cupti.EnableCallback(1, subscriber, DOMAIN_RESOURCE, RESOURCE_MODULE_LOADED);
  counting_wanted = collector_settings()->values[OPTION_COUNTERS].text;
  cupti.EnableCallback(1, subscriber, DOMAIN_STATE, STATE_FATAL_ERROR); /* not in older releases */
  return 0;
}

static void start(void) {
  void *subscriber = bridge_start("cuda") ? library_subscribe(on_callback) : NULL;
  int status = subscriber ? enable(subscriber) : 0;
  if (status) {
    char text[128];
    snprintf(text, sizeof text, "CUPTI version %u refused to trace kernels, with status %d",
             cupti_version, status);
    recorder_note(GTAP_NOTE_NO_CUPTI, text);
    cupti.Unsubscribe(subscriber);
  } else if (subscriber) {
    /* The first reading sets CUPTI's clock up, which two threads must not do at once. */
    cupti.GetTimestamp(&(uint64_t){0});
    STORE_RELAXED(active, true);
    atexit(flush_at_exit);
    start_timer();
  }
}

/* Always succeeds, so that the program runs on whatever became of the bridge. */
int InitializeInjection(void) {
  static bool started;
  if (!EXCHANGE(started, true))
    KEEPING_ERRNO(start());
  return 1;
}
