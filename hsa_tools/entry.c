/* What the HSA runtime calls. */
#include "hsa_tools/agents.h"
#include "hsa_tools/code_objects.h"
#include "hsa_tools/copies.h"
#include "hsa_tools/described_queues.h"
#include "hsa_tools/handlers.h"
#include "hsa_tools/kept_queues.h"
#include "hsa_tools/libraries.h"
#include "hsa_tools/memory.h"
#include "hsa_tools/program_queues.h"
#include "hsa_tools/queue_indices.h"
#include "hsa_tools/serializer.h"
#include "hsa_tools/signals.h"
#include "hsa_tools/tables.h"
#include "hsa_tools/tracker.h"
#include "hsa_tools/worker.h"
#include "recorder/guest.h"

#include <dlfcn.h>

EXPORTED bool OnLoad(const struct root_table *root, uint64_t version, uint64_t failed_count,
                     const char *const *failed_names);
EXPORTED void OnUnload(void);

/* Exported, so that a second copy of this library can see that it is not needed. */
EXPORTED bool gputap_hsa_is_hooked;

static struct collector collector = {.api = API_HSA,
                                     .functions = hsa_functions,
                                     .interest = interest,
                                     .function_count = FUNCTION_COUNT,
                                     .constants = hsa_constants,
                                     .work = {.collect = tracker_collect_until}};
static bool hooked;

static bool is_hooked_copy(void *library, const char *path, void *context) {
  (void)context;
  const bool *flag = dlsym(library, "gputap_hsa_is_hooked");
  if (flag && *flag)
    guest_log("hsa: %s records already, so this copy stays passive", path);
  return flag && *flag;
}

/* One result file serves every round of hsa_init and hsa_shut_down. */
static bool start_once(const void *caller) {
  static bool tried;
  static bool recording;
  if (!tried) {
    tried = true;
    collector.constant_count = hsa_constant_count;
    collector.runtime = collector_pin_runtime(caller);
    recording = collector_start(&collector);
  }
  return recording;
}

/* HIP starts HSA, also where the program has done so before loading it. */
static hsa_status_t start_again(void) {
  hsa_status_t status = REAL(hsa_init)();
  KEEPING_ERRNO(libraries_attach());
  return status;
}

/* In ROCm 7.2 the runtime has stopped answering by the time of OnUnload. Nothing tells whether a
 * call is the last, so each does what is harmless if it is not. */
static hsa_status_t shut_down(void) {
  int kept_errno = errno;
  kept_queues_release_unused();
  tracker_release_spares();
  serializer_await_closing();
  errno = kept_errno;
  return REAL(hsa_shut_down)();
}

static const struct hook own_hooks[] = {
    HOOK(hsa_init, start_again),
    HOOK(hsa_shut_down, shut_down),
    {0},
};

static bool do_background_work(void) {
  bool has_more = serializer_advance();
  has_more |= tracker_relay();
  has_more |= queue_indices_feed_backlogs();
  return has_more;
}

static void load(const struct root_table *root, const void *caller) {
  char problem[TABLE_PROBLEM_SIZE];
  if (libraries_find(is_hooked_copy, NULL) || !start_once(caller))
    return;
  if (!tables_read(root, problem)) {
    recorder_note(GTAP_NOTE_UNSUPPORTED, problem);
    return;
  }
  agents_describe_all();
  worker_set_job(do_background_work);
  tracker_start();
  executables_start();
  copies_start();
  callers_list_runtimes = collector_settings()->values[OPTION_INNER_CALLS].number;
  libraries_attach();
  tables_hook((const struct hook *const[]){
      own_hooks, queue_hooks, program_queue_hooks, kept_queue_hooks, described_queue_hooks,
      queue_index_hooks, signal_hooks, handler_hooks, copy_hooks, memory_hooks, executable_hooks,
      code_object_hooks, NULL});
  gputap_hsa_is_hooked = hooked = true;
}

/* Always true: ROCm 5.2 goes on using the handle of a library that has refused. */
bool OnLoad(const struct root_table *root, uint64_t version, uint64_t failed_count,
            const char *const *failed_names) {
  (void)version;
  (void)failed_count;
  (void)failed_names;
  KEEPING_ERRNO(load(root, __builtin_return_address(0)));
  return true;
}

/* Most programs never shut the runtime down, so nothing may depend on this. */
void OnUnload(void) {
  if (!hooked)
    return;
  gputap_hsa_is_hooked = hooked = false;
  worker_stop();
  handlers_stop();
  kept_queues_stop();
  tracker_stop();
  serializer_stop();
  queues_stop();
  executables_stop();
  memory_stop();
  agents_forget();
}
