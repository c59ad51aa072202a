#include "layer/memory.h"

#include "base/map.h"
#include "layer/lock.h"

#include <stdlib.h>

struct memory_object {
  uint64_t references; /* the program's, and those of views */
  uint64_t bytes;
  cl_mem parent;
};

/* One address can be mapped several times over. */
struct mapping {
  struct mapping *earlier;
  uint64_t bytes;
};

static struct map objects_by_handle;
static struct map mappings_by_address;

static void forget_objects(void) {
  map_free_with_values(&objects_by_handle);
}
AFTER_FORK_UNDER(layer_tables, forget_objects);

static uint64_t size_of(cl_mem memory) {
  size_t size = 0;
  bool known =
      driver.clGetMemObjectInfo(memory, CL_MEM_SIZE, sizeof size, &size, NULL) == CL_SUCCESS;
  return known ? size : GTAP_UNKNOWN;
}

static bool add_object(cl_mem memory, uint64_t bytes, cl_mem parent) {
  struct memory_object *object = malloc(sizeof *object);
  if (!object)
    return false;
  *object = (struct memory_object){1, bytes, parent};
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

void memory_created(const struct call *call, cl_mem memory) {
  uint64_t bytes = memory ? size_of(memory) : GTAP_UNKNOWN;
  if (bytes != GTAP_UNKNOWN && add_object(memory, bytes, NULL))
    allocation_changed(call, false, GTAP_SPACE_DEVICE, (uintptr_t)memory, bytes);
}

void memory_view_created(cl_mem view, cl_mem parent) {
  if (add_object(view, 0, parent))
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

void memory_releasing(const struct call *call, cl_mem memory) {
  while (memory) {
    if (!layer_lock())
      return;
    struct memory_object *object = map_get(&objects_by_handle, (uintptr_t)memory);
    bool gone = object && !--object->references && map_take(&objects_by_handle, (uintptr_t)memory);
    layer_unlock();
    if (!gone)
      return;
    if (!object->parent)
      allocation_changed(call, true, GTAP_SPACE_DEVICE, (uintptr_t)memory, object->bytes);
    memory = object->parent;
    free(object);
  }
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
    uint64_t bytes = size_of(objects[at]);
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
