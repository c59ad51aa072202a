/* Names as rcprof's files spell them. Nothing in those is quoted. Each returns a new string. */
#pragma once

#include "merge/profile.h"

/* Printable, with each of `specials` as an HTML entity. */
char *with_entities(const char *text, const char *specials);
/* Turns those entities back. */
char *without_entities(const char *text);

/* One field of a row. */
char *as_cell(const char *text, char separator);

/* "gfx906", "CPU", or else the device's name as one word. */
char *device_word(const struct device *device);

/* Among the profile's devices that are no CPU, from 1. */
size_t device_number(const struct profile *profile, const struct device *device);

/* "gfx9061": the same, with its number among the profile's devices unless it is a CPU. */
char *numbered_device_word(const struct profile *profile, const struct device *device);
