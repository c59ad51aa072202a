#include "layer/memory.h"

#include "base/map.h"
#include "layer/commands.h"
#include "layer/devices.h"
#include "layer/lock.h"

#include <stdlib.h>

/* From extensions that not every release of the headers has. */
enum {
  MEM_FORCE_HOST_MEMORY_INTEL = 1 << 20,
  MEM_DEVICE_HANDLE_LIST_KHR = 0x2051,
  FIRST_EXTERNAL_MEMORY_HANDLE = 0x2060,
  LAST_EXTERNAL_MEMORY_HANDLE = 0x2067,
};

enum { ON_HOST = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | MEM_FORCE_HOST_MEMORY_INTEL };

struct memory_object {
  uint64_t references; /* the program's, and those of views */
  struct object_storage storage;
  cl_mem parent;
};

/* One address can be mapped several times over. */
struct mapping {
  struct mapping *earlier;
  uint64_t bytes;
};

static struct map objects_by_handle;
static struct map mappings_by_address;
static struct map content_sizes_by_buffer;
static bool any_content_size;

static void forget_objects(void) {
  map_free_with_values(&objects_by_handle);
}
AFTER_FORK_UNDER(layer_tables, forget_objects);

static bool ask(cl_mem memory, cl_mem_info name, void *answer, size_t size) {
  return driver.clGetMemObjectInfo(memory, name, size, answer, NULL) == CL_SUCCESS;
}

static uint64_t size_of(cl_mem memory) {
  size_t size = 0;
  return ask(memory, CL_MEM_SIZE, &size, sizeof size) ? size : GTAP_UNKNOWN;
}

static bool add_object(cl_mem memory, struct object_storage storage, cl_mem parent) {
  struct memory_object *object = malloc(sizeof *object);
  if (!object)
    return false;
  *object = (struct memory_object){1, storage, parent};
  if (!layer_lock()) {
    free(object);
    return false;
  }
  free(map_take(&objects_by_handle, (uintptr_t)memory));
  bool added = map_put(&objects_by_handle, (uintptr_t)memory, object);
  layer_unlock();
  if (!added)
    free(object);
  return added;
}

static bool is_followed(const struct map *map, const void *key) {
  if (!layer_lock())
    return false;
  bool found = map_get(map, (uintptr_t)key);
  layer_unlock();
  return found;
}

static cl_mem_flags flags_of(cl_mem memory) {
  cl_mem_flags flags = 0;
  ask(memory, CL_MEM_FLAGS, &flags, sizeof flags);
  return flags;
}

/* NULL unless the program gave the object its memory. */
static void *host_pointer_of(cl_mem memory, cl_mem_flags flags) {
  void *host = NULL;
  if (flags & CL_MEM_USE_HOST_PTR)
    ask(memory, CL_MEM_HOST_PTR, (void *)&host, sizeof host);
  return host;
}

/* Whether it is in a shared allocation, or is a mapping of a buffer. */
static bool is_counted_already(const void *host) {
  return allocation_at(host).size || is_followed(&mappings_by_address, host);
}

/* 0 in a context with several devices, among which the driver moves memory as it likes. */
static uint64_t device_of(cl_mem memory) {
  cl_context context = NULL;
  cl_device_id device = NULL;
  cl_uint count = 0;
  bool is_known = DRIVER_HAS(memory, clGetContextInfo) &&
                  ask(memory, CL_MEM_CONTEXT, (void *)&context, sizeof(cl_context)) && context &&
                  driver.clGetContextInfo(context, CL_CONTEXT_NUM_DEVICES, sizeof count, &count,
                                          NULL) == CL_SUCCESS &&
                  count == 1 &&
                  driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id),
                                          (void *)&device, NULL) == CL_SUCCESS;
  uint64_t id = is_known && device ? device_id(device) : 0;
  return id == GTAP_UNKNOWN ? 0 : id;
}

/* An image's size may include padding. */
static uint64_t content_bytes(cl_mem memory, uint64_t size) {
  static const cl_image_info factors[] = {CL_IMAGE_ELEMENT_SIZE, CL_IMAGE_WIDTH, CL_IMAGE_HEIGHT,
                                          CL_IMAGE_DEPTH};
  cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
  ask(memory, CL_MEM_TYPE, &type, sizeof type);
  if (type != CL_MEM_OBJECT_IMAGE2D && type != CL_MEM_OBJECT_IMAGE3D)
    return size;
  uint64_t bytes = 1;
  for (size_t at = 0; at < COUNT_OF(factors); at++) {
    size_t factor = 0;
    if (driver.clGetImageInfo(memory, factors[at], sizeof factor, &factor, NULL) != CL_SUCCESS)
      return size;
    bytes *= MAX(factor, 1);
  }
  return bytes;
}

bool memory_is_imported(const cl_mem_properties *properties) {
  for (const cl_mem_properties *at = properties; at && *at; at++) {
    if (*at >= FIRST_EXTERNAL_MEMORY_HANDLE && *at <= LAST_EXTERNAL_MEMORY_HANDLE)
      return true;
    bool is_list = *at++ == MEM_DEVICE_HANDLE_LIST_KHR;
    while (is_list && *at)
      at++;
  }
  return false;
}

void memory_set_content_size(cl_mem buffer, cl_mem content_size) {
  if (!(content_size || LOAD_RELAXED(any_content_size)) || !layer_lock())
    return;
  STORE_RELAXED(any_content_size, true);
  if (content_size)
    map_put(&content_sizes_by_buffer, (uintptr_t)buffer, content_size);
  else
    map_take(&content_sizes_by_buffer, (uintptr_t)buffer);
  layer_unlock();
}

void memory_created(const struct call *call, cl_mem memory) {
  memory_set_content_size(memory, NULL); /* the handle may have been another object's */
  struct allocation allocation = {.space = GTAP_SPACE_HOST,
                                  .handle = (uintptr_t)memory,
                                  .bytes = memory ? size_of(memory) : GTAP_UNKNOWN};
  if (allocation.bytes == GTAP_UNKNOWN)
    return;
  cl_mem_flags flags = flags_of(memory);
  const void *host = host_pointer_of(memory, flags);
  if (host && is_counted_already(host))
    return;
  if (!(flags & ON_HOST)) {
    allocation.space = GTAP_SPACE_DEVICE;
    allocation.device = device_of(memory);
    allocation.uploaded =
        flags & CL_MEM_COPY_HOST_PTR ? content_bytes(memory, allocation.bytes) : 0;
  }
  destruction_record(call);
  struct object_storage storage = {allocation, (uintptr_t)host};
  if (add_object(memory, storage, NULL))
    object_storage_changed(call, false, storage);
}

void memory_view_created(cl_mem view, cl_mem parent) {
  memory_set_content_size(view, NULL);
  if (is_followed(&objects_by_handle, parent) &&
      add_object(view, (struct object_storage){0}, parent))
    memory_retained(parent);
}

void memory_image_created(const struct call *call, cl_mem image, const cl_image_desc *description) {
  if (description && description->buffer)
    memory_view_created(image, description->buffer);
  else
    memory_created(call, image);
}

void memory_retained(cl_mem memory) {
  if (!layer_lock())
    return;
  struct memory_object *object = map_get(&objects_by_handle, (uintptr_t)memory);
  if (object)
    object->references++;
  layer_unlock();
}

/* A callback makes some drivers destroy an object later than they would, and on another thread. So
 * the layer asks for one only if the object may outlive its release anyway. */
static bool awaits_destruction(cl_mem memory, struct object_storage storage) {
  cl_uint references = 1;
  ask(memory, CL_MEM_REFERENCE_COUNT, &references, sizeof references);
  bool may_be_held = commands_may_be_running() || references > 1;
  return may_be_held && destruction_await_object(memory, storage);
}

void memory_releasing(const struct call *call, cl_mem memory) {
  while (memory) {
    if (!layer_lock())
      return;
    struct memory_object *object = map_get(&objects_by_handle, (uintptr_t)memory);
    bool gone = object && !--object->references && map_take(&objects_by_handle, (uintptr_t)memory);
    layer_unlock();
    if (!gone)
      return;
    if (!object->parent && !awaits_destruction(memory, object->storage))
      object_storage_changed(call, true, object->storage);
    memory = object->parent;
    free(object);
  }
}

void memory_allocated(const struct call *call, const void *pointer, size_t size,
                      enum gtap_memory_space space, cl_device_id device) {
  uint64_t id = device ? device_id(device) : 0;
  destruction_record(call);
  allocation_add(call, (struct address_range){(uintptr_t)pointer, size, space, RANGE_OF_PROGRAM,
                                              id == GTAP_UNKNOWN ? 0 : id});
}

void memory_free_enqueued(const struct call *call, void *const *pointers, cl_uint count,
                          const cl_event *event) {
  struct allocation taken;
  for (cl_uint at = 0; pointers && at < count; at++)
    if (allocation_take_range(pointers[at], &taken) &&
        !(event && *event && destruction_await_event(*event, taken)))
      allocation_changed(call, true, &taken);
}

uint64_t memory_mapped(const void *pointer, uint64_t bytes) {
  struct mapping *mapping = malloc(sizeof *mapping);
  if (!mapping)
    return bytes;
  if (!layer_lock()) {
    free(mapping);
    return bytes;
  }
  *mapping = (struct mapping){map_get(&mappings_by_address, (uintptr_t)pointer), bytes};
  if (!map_put(&mappings_by_address, (uintptr_t)pointer, mapping))
    free(mapping);
  layer_unlock();
  return bytes;
}

uint64_t memory_unmapped(const void *pointer) {
  if (!layer_lock())
    return GTAP_UNKNOWN;
  struct mapping *mapping = map_take(&mappings_by_address, (uintptr_t)pointer);
  if (mapping && mapping->earlier)
    map_put(&mappings_by_address, (uintptr_t)pointer, mapping->earlier);
  layer_unlock();
  uint64_t bytes = mapping ? mapping->bytes : GTAP_UNKNOWN;
  free(mapping);
  return bytes;
}

/* A view has its parent's flags. */
static bool is_on_host(cl_mem memory) {
  cl_mem_flags flags = flags_of(memory);
  const void *host = host_pointer_of(memory, flags);
  return host ? allocation_at(host).space == GTAP_SPACE_HOST : (flags & ON_HOST) != 0;
}

enum gtap_command_kind memory_copy_kind(cl_mem target, cl_mem source) {
  return copy_direction(is_on_host(target), is_on_host(source));
}

uint64_t bytes_from(cl_mem source, uint64_t bytes) {
  bool may_be_less =
      LOAD_RELAXED(any_content_size) && is_followed(&content_sizes_by_buffer, source);
  return may_be_less ? GTAP_UNKNOWN : bytes;
}

uint64_t region_volume(const size_t *region) {
  return region ? region[0] * region[1] * region[2] : GTAP_UNKNOWN;
}

uint64_t image_bytes(cl_mem image, const size_t *region) {
  size_t pixel = 0;
  if (!region ||
      driver.clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof pixel, &pixel, NULL) != CL_SUCCESS)
    return GTAP_UNKNOWN;
  return pixel * region_volume(region);
}

uint64_t objects_bytes(const cl_mem *objects, cl_uint count) {
  uint64_t total = 0;
  for (cl_uint at = 0; objects && at < count; at++) {
    uint64_t bytes = bytes_from(objects[at], size_of(objects[at]));
    if (bytes == GTAP_UNKNOWN)
      return GTAP_UNKNOWN;
    total += bytes;
  }
  return total;
}

uint64_t pointers_bytes(const void **pointers, const size_t *sizes, cl_uint count) {
  uint64_t total = 0;
  for (cl_uint at = 0; pointers && at < count; at++) {
    /* Size 0 stands for the whole allocation. */
    uint64_t bytes = sizes && sizes[at] ? sizes[at] : allocation_at(pointers[at]).size;
    if (!bytes)
      return GTAP_UNKNOWN;
    total += bytes;
  }
  return total;
}
