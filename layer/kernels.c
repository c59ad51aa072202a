#include "layer/kernels.h"

#include "base/map.h"
#include "layer/idle_loaders.h"
#include "layer/lock.h"
#include "layer/programs.h"
#include "layer/variants.h"
#include "recorder/code.h"

#include <stdlib.h>

static struct map names_by_handle;

static void forget_handles(void) {
  map_free(&names_by_handle);
}
AFTER_FORK_UNDER(layer_tables, forget_handles);

void kernel_created(cl_kernel kernel) {
  idle_loaders_saw_new_kernel();
  if (!layer_lock())
    return;
  map_take(&names_by_handle, (uintptr_t)kernel);
  layer_unlock();
}

/* The program need not have asked how many there are. Names are looked up again when needed. */
void kernels_created(void) {
  idle_loaders_saw_new_kernel();
  if (!layer_lock())
    return;
  forget_handles();
  layer_unlock();
}

const struct kernel_name *kernel_name_of(cl_kernel kernel) {
  if (!kernel)
    return kernel_name_intern("(native kernel)");
  if (!layer_lock())
    return NULL;
  const struct kernel_name *name = map_get(&names_by_handle, (uintptr_t)kernel);
  layer_unlock();
  if (name)
    return name;

  char *text = NULL;
  size_t size = 0;
  QUERY_WHOLE(&text, &size, driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME);
  name = text ? variant_intern(kernel, text) : NULL;
  free(text);
  if (name && name->wanted && code_is_wanted())
    program_keep_code(kernel);
  if (name && layer_lock()) {
    map_put(&names_by_handle, (uintptr_t)kernel, (void *)name);
    layer_unlock();
  }
  return name;
}
