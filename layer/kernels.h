/* Which kernel a handle stands for. */
#pragma once

#include "layer/driver.h"
#include "recorder/kernel_names.h"

/* Drivers reuse handles, so a new kernel outdates what is known about its handle. */
void kernel_created(cl_kernel kernel);
void kernels_created(void);

/* `kernel` is valid, or NULL for a native kernel. Returns NULL if the name cannot be had. */
const struct kernel_name *kernel_name_of(cl_kernel kernel);
