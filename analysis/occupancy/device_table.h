/* Reads the text of devices.csv, as it is installed or as a spreadsheet saved it. */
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

/* Fills in the limits of one architecture, and changes `table` in doing so. Returns the problem as
 * a new string, or NULL. A bad row costs only its own architectures. */
char *device_table_find(char *table, const char *path, const char *architecture,
                        struct device_limits *limits);
