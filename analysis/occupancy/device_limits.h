/* What one compute unit or multiprocessor holds, from the installed devices.csv. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum { MOST_CHOICES = 16 };

/* In rising order. */
struct choices {
  uint64_t items[MOST_CHOICES];
  size_t count;
};

/* docs/occupancy.md explains each. A limit that the device does not have is 0. */
struct device_limits {
  struct choices wave_sizes;
  uint64_t simds;
  uint64_t waves_per_simd;
  uint64_t registers_per_simd;
  uint64_t register_step;
  uint64_t scalars_per_simd;
  uint64_t scalar_step;
  uint64_t groups;
  uint64_t barriers;
  struct choices shared_kib;
  uint64_t shared_step;
  uint64_t shared_reserved;
  uint64_t pairs;
};

/* Returns NULL and sets `*problem` if there are none. Both last as long as the process. */
const struct device_limits *device_limits_of(const char *architecture, const char **problem);
