#include "cupti_bridge/other_tools.h"

#include "base/files.h"
#include "base/os/clocks.h"
#include "base/os/libraries.h"
#include "cupti_bridge/buffers.h"
#include "cupti_bridge/calls.h"
#include "recorder/lock.h"
#include "recorder/python_stacks.h"

uint64_t other_tools_good_time;
static int own_kinds;
/* A child that is forked while the timer holds the dynamic linker's lock would never get it. */
static struct guest_lock linker_lock;
HOLD_ACROSS_FORKS(linker_lock);

static bool is_one_of(const char *path, void *patterns) {
  return library_is_one_of(patterns, path);
}

bool other_tools_need_older_interface(void) {
  return os_visit_libraries(is_one_of, KINETO_FILES);
}

bool other_tools_has_proton(void) {
  static unsigned long long checked;
  if (!guest_lock(&linker_lock))
    return false;
  unsigned long long loaded = os_libraries_ever_loaded();
  bool is_found = loaded != checked && os_visit_libraries(is_one_of, PROTON_FILES);
  checked = loaded;
  guest_unlock(&linker_lock);
  return is_found;
}

bool other_tools_is_jax_starting(void) {
  struct python_site sites[PYTHON_STACK_DEPTH];
  char function[PYTHON_FUNCTION_SIZE];
  char file[PYTHON_FILE_SIZE];
  if (cupti_is_shared || !LOAD_ACQUIRE(python_is_known))
    return false;
  size_t count = python_stack_sites(sites);
  if (!count || !sites[0].code)
    return false;
  python_site_describe(&sites[0], function, file);
  return ends_with(file, "jax/_src/profiler.py");
}

static bool is_near(uint64_t a, uint64_t b) {
  const uint64_t longest_delay_ns = UINT64_C(60) * NS_PER_SECOND;
  return MAX(a, b) - MIN(a, b) < longest_delay_ns;
}

static bool is_system_time(uint64_t ns) {
  return is_near(ns, os_wall_ns()) || is_near(ns, os_raw_ns()); /* the second under WSL */
}

/* The process may have been stopped since the first reading. */
bool other_tools_check_clock(uint64_t now) {
  if (!cupti_is_shared && !is_system_time(now) && !is_system_time(now = cupti_now()))
    return false;
  STORE_RELAXED(other_tools_good_time, now);
  return true;
}

/* Else the record could go into a buffer that unfinished work holds back. */
static bool has_buffer_for_each_thread(void) {
  uint8_t value = 0;
  return cupti_version >= CUPTI_WITH_THREAD_BUFFERS &&
         cupti.ActivityGetAttribute(ATTRIBUTE_THREAD_BUFFERS, &(size_t){sizeof value}, &value) ==
             0 &&
         value;
}

bool other_tools_have_buffers(void) {
  static any_function get_version;
  void *driver = get_version ? NULL : os_library_find(CUDA_DRIVER_NAME);
  if (driver)
    get_version = os_library_function(driver, "cuDriverGetVersion");
  uint64_t contacts = buffers_count().contacts;
  if (cupti_is_shared || !get_version || !cupti.ActivityEnableDriverApi ||
      !has_buffer_for_each_thread() ||
      cupti.ActivityEnableDriverApi(ID_OF_DRIVER_VERSION, true) != 0)
    return false;
  calls_ignore_thread(true);
  ((int (*)(int *))get_version)(&(int){0});
  calls_ignore_thread(false);
  cupti.ActivityEnableDriverApi(ID_OF_DRIVER_VERSION, false);
  buffers_flush();
  return buffers_count().contacts == contacts;
}

/* -1 if CUPTI does not say. In 13.2, its list holds wrong numbers, and only the count is right. */
static int count_kinds(void) {
  uint32_t kinds[256];
  uint32_t count = 0;
  bool is_known =
      !cupti_is_shared && cupti_version >= CUPTI_THAT_COUNTS_KINDS &&
      cupti.ActivityGetEnabledKinds &&
      cupti.ActivityGetEnabledKinds(NULL, kinds, &(uint32_t){sizeof kinds}, &count) == 0;
  return is_known ? (int)count : -1;
}

bool other_tools_came_first(void) {
  return !other_tools_left_clock(cupti_now()) || count_kinds() > 0;
}

/* other_tools_have_buffers switches that call's record on and off. With no callback, that would
 * have CUPTI miss the exit of another thread's call. */
void other_tools_start(void) {
  cupti.EnableCallback(1, cupti_subscriber, DOMAIN_DRIVER, ID_OF_DRIVER_VERSION);
}

void other_tools_count_own_kinds(void) {
  own_kinds = count_kinds();
}

bool other_tools_stopped_kinds(void) {
  return own_kinds > 0 && (unsigned)count_kinds() < (unsigned)own_kinds;
}

/* torch.profiler enables more kinds than the bridge leaves on, or none if it traces only the CPU.
 */
bool other_tools_have_finished(bool is_torch_profiler) {
  enum { KINDS_LEFT_ON = 3 };
  int count = count_kinds();
  return count >= 0 && count <= (is_torch_profiler ? KINDS_LEFT_ON : 0);
}
