#include "layer/queues.h"

#include "base/map.h"
#include "layer/devices.h"
#include "layer/event_times.h"
#include "layer/lock.h"
#include "recorder/limits.h"
#include "recorder/recorder.h"

#include <stdlib.h>

enum { LONGEST_PROPERTY_LIST = 64 };

static struct map queues_by_handle;
static uint64_t last_id;
static bool descriptions_expire; /* a flight recorder has no more room for lasting ones */

static void forget_descriptions(void) {
  MAP_FOR_EACH (entry, &queues_by_handle) {
    struct opencl_queue *queue = entry->value;
    queue->id = queue->described.id = 0;
  }
  descriptions_expire = false;
}
AFTER_FORK_UNDER(layer_tables, forget_descriptions);

struct opencl_queue *queue_find(cl_command_queue handle) {
  return map_get(&queues_by_handle, (uintptr_t)handle);
}

static struct opencl_queue *find_or_add(cl_command_queue handle) {
  struct opencl_queue *queue = map_get_or_add(&queues_by_handle, (uintptr_t)handle, sizeof *queue);
  if (queue)
    queue->handle = handle;
  return queue;
}

/* `original` is the program's property list, of `size` bytes, if the driver got another. */
static void remember(cl_command_queue handle, bool hidden, bool replaced,
                     const cl_queue_properties *original, size_t size) {
  if (!layer_lock())
    return;
  struct opencl_queue *queue = find_or_add(handle);
  if (queue) {
    free(queue->properties);
    queue->id = 0;
    queue->profiling_hidden = hidden;
    queue->properties_replaced = replaced;
    queue->properties = size ? malloc(size) : NULL;
    queue->properties_size = queue->properties ? size : 0;
    if (queue->properties)
      memcpy(queue->properties, original, size);
  }
  layer_unlock();
}

static bool needs_profiling(cl_command_queue_properties properties) {
  return !(properties & (CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_ON_DEVICE));
}

static bool asks_for_device_queue(const cl_queue_properties *properties) {
  for (; properties && *properties; properties += 2)
    if (*properties == CL_QUEUE_PROPERTIES && properties[1] & CL_QUEUE_ON_DEVICE)
      return true;
  return false;
}

/* In both constructors a refusal is tried again unchanged, so that any error is the program's own.
 */
cl_command_queue queue_create(__typeof__(driver.clCreateCommandQueue) real, cl_context context,
                              cl_device_id device, cl_command_queue_properties properties,
                              cl_int *status) {
  cl_command_queue handle = NULL;
  if (needs_profiling(properties))
    handle = real(context, device, properties | CL_QUEUE_PROFILING_ENABLE, status);
  bool hidden = handle;
  if (!handle)
    handle = real(context, device, properties, status);
  if (handle)
    KEEPING_ERRNO(remember(handle, hidden, false, NULL, 0));
  return handle;
}

/* Copies `original` with profiling on, and gives its size. False if it should stay as it is. */
static bool add_profiling(const cl_queue_properties *original, cl_queue_properties *changed,
                          size_t *size) {
  size_t length = 0;
  bool has_flags = false;
  for (; original && original[length]; length += 2) {
    bool is_flags = original[length] == CL_QUEUE_PROPERTIES;
    if (length + 5 > LONGEST_PROPERTY_LIST || (is_flags && !needs_profiling(original[length + 1])))
      return false;
    changed[length] = original[length];
    changed[length + 1] = original[length + 1] | (is_flags ? CL_QUEUE_PROFILING_ENABLE : 0);
    has_flags |= is_flags;
  }
  *size = original ? (length + 1) * sizeof *original : 0;
  if (!has_flags) {
    changed[length++] = CL_QUEUE_PROPERTIES;
    changed[length++] = CL_QUEUE_PROFILING_ENABLE;
  }
  changed[length] = 0;
  return true;
}

cl_command_queue queue_create_with_properties(queue_constructor real, cl_context context,
                                              cl_device_id device,
                                              const cl_queue_properties *properties,
                                              cl_int *status) {
  cl_queue_properties changed[LONGEST_PROPERTY_LIST];
  size_t size = 0;
  cl_command_queue handle = NULL;
  if (context && add_profiling(properties, changed, &size))
    handle = real(context, device, changed, status);
  bool hidden = handle;
  if (!handle)
    handle = real(context, device, properties, status);
  if (handle)
    KEEPING_ERRNO(remember(handle, hidden, hidden, properties, hidden ? size : 0));
  if (handle && asks_for_device_queue(properties))
    event_times_expect_children();
  return handle;
}

bool queue_hides_profiling(cl_command_queue handle) {
  if (!layer_lock())
    return false;
  const struct opencl_queue *queue = queue_find(handle);
  bool hidden = queue && queue->profiling_hidden;
  layer_unlock();
  return hidden;
}

/* Copies the program's own property list. False if the driver's answer is the right one. */
static bool original_properties(cl_command_queue handle, cl_queue_properties *list, size_t *size) {
  if (!layer_lock())
    return false;
  const struct opencl_queue *queue = queue_find(handle);
  bool replaced = queue && queue->properties_replaced;
  *size = replaced ? queue->properties_size : 0;
  if (*size)
    memcpy(list, queue->properties, *size);
  layer_unlock();
  return replaced;
}

cl_int queue_get_info(__typeof__(driver.clGetCommandQueueInfo) real, cl_command_queue handle,
                      cl_command_queue_info name, size_t size, void *value, size_t *size_needed) {
  cl_queue_properties list[LONGEST_PROPERTY_LIST];
  size_t length = 0;
  if (name == CL_QUEUE_PROPERTIES_ARRAY && original_properties(handle, list, &length)) {
    /* The driver's list is no shorter. So it can say whether it knows the query, how it refuses
     * too little room, and whether it gives the size even then. */
    bool fits = !value || size >= length;
    size_t told = SIZE_MAX;
    cl_int status = real(handle, name, fits ? 0 : size, fits ? NULL : value, &told);
    if (status == CL_SUCCESS && fits && value)
      memcpy(value, list, length);
    if (told != SIZE_MAX && size_needed)
      *size_needed = length;
    return status;
  }
  cl_int status = real(handle, name, size, value, size_needed);
  if (status == CL_SUCCESS && name == CL_QUEUE_PROPERTIES && value && queue_hides_profiling(handle))
    *(uint8_t *)value &= (uint8_t)~CL_QUEUE_PROFILING_ENABLE;
  return status;
}

cl_int queue_set_property(__typeof__(driver.clSetCommandQueueProperty) real,
                          cl_command_queue handle, cl_command_queue_properties properties,
                          cl_bool enable, cl_command_queue_properties *old_properties) {
  const cl_command_queue_properties profiling = CL_QUEUE_PROFILING_ENABLE;
  cl_int status =
      real(handle, enable ? properties : properties & ~profiling, enable, old_properties);
  if (status != CL_SUCCESS)
    return status;
  if (!layer_lock())
    return status;
  struct opencl_queue *queue = queue_find(handle);
  if (queue && queue->profiling_hidden && old_properties)
    *old_properties &= ~profiling;
  if (queue && properties & profiling)
    queue->profiling_hidden = !enable;
  if (queue && properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
    queue->out_of_order |= enable;
  layer_unlock();
  return status;
}

/* Returns whether the queue needs a description. Where those compete with events for room, a queue
 * goes by the description of an earlier one that was just like it. */
static bool choose_id(struct opencl_queue *queue, const struct field fields[QUEUE_FIELDS]) {
  uint64_t hash = 0;
  for (size_t at = 0; at < QUEUE_FIELDS; at++)
    hash = map_hash(hash, &fields[at].number, sizeof fields[at].number);
  if (descriptions_expire && queue->described.id && queue->described.hash == hash) {
    queue->id = queue->described.id;
    limit_passed(LIMIT_SEPARATE_QUEUES);
    return description_has_expired(queue->described.expiry);
  }
  queue->id = queue->described.id = ++last_id;
  queue->described.expiry = 0;
  queue->described.hash = hash;
  return true;
}

static struct opencl_queue *describe(cl_command_queue handle) {
  cl_device_id device = NULL;
  cl_context context = NULL;
  cl_command_queue_properties properties = 0;
  driver.clGetCommandQueueInfo(handle, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL);
  driver.clGetCommandQueueInfo(handle, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL);
  driver.clGetCommandQueueInfo(handle, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
  struct field fields[QUEUE_FIELDS] = {
      [QUEUE_HANDLE] = number_field((uintptr_t)handle),
      [QUEUE_DEVICE] = number_field(device ? device_id(device) : GTAP_UNKNOWN),
      [QUEUE_CONTEXT] = number_field((uintptr_t)context),
      [QUEUE_OUT_OF_ORDER] = number_field(!!(properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)),
  };
  if (!layer_lock())
    return NULL;
  struct opencl_queue *queue = find_or_add(handle);
  bool is_due = queue && description_has_expired(queue->described.expiry);
  if (queue && !queue->id) {
    queue->clock = device ? device_clock_of(fields[QUEUE_DEVICE].number) : NULL;
    is_due = choose_id(queue, fields);
    /* Commands of an earlier queue with this handle may still be on its list. */
    queue->out_of_order = fields[QUEUE_OUT_OF_ORDER].number || queue->commands.first;
  }
  if (is_due) {
    fields[QUEUE_ID] = number_field(queue->id);
    recorder_describe_renewable(&queue->described.expiry, GTAP_QUEUE, fields, COUNT_OF(fields));
    descriptions_expire |= queue->described.expiry != 0;
  }
  layer_unlock();
  return queue;
}

struct opencl_queue *queue_in_use(cl_command_queue handle) {
  if (!layer_lock())
    return NULL;
  struct opencl_queue *queue = queue_find(handle);
  bool described = queue && queue->id && !description_has_expired(queue->described.expiry);
  layer_unlock();
  return described || !handle ? queue : describe(handle);
}
