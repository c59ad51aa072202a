/* Decides which descriptions of devices, from all processes and APIs, are of one device. */
#pragma once

#include "merge/profile.h"

/* The profile's device, which is added if it is new. `place` is the record's field, or NULL. */
struct device *device_identify(struct profile *profile, const struct device *described,
                               const char *place);
