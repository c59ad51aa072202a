/* NVIDIA's counters by name: listing, checking and planning them. None of it needs a GPU.
 * Functions that return an int return CUPTI's status. */
#pragma once

#include "counters/profiler_abi.h"
#include "format/records.h"

#include <stdio.h>

enum { MOST_NVIDIA_COUNTERS = 256 };

/* Takes a loaded libcupti. False if it is older than the Range Profiler. */
bool nvidia_use(void *library);

struct nvidia_chip {
  const char *name;            /* such as GH100 */
  const uint8_t *availability; /* what one device of it offers; NULL for all that the chip has */
};

/* Calls `visit` with each base name. What has to follow it is in `suffixes`. */
typedef void nvidia_visitor(void *context, const char *name, const char *suffixes,
                            const char *description);
int nvidia_list(struct nvidia_chip chip, nvidia_visitor *visit, void *context);

/* The first counter is always the kernel's duration, which tracing cannot give beside counters. */
struct nvidia_plan {
  void *host;
  char *names[MOST_NVIDIA_COUNTERS];
  size_t count;
  uint8_t *image;
  size_t length;
  size_t passes;
  /* The names that were left out, as a list with the reasons; or NULL. */
  char *unknown;
  char *unavailable;
};

/* `list` may have "basic". Free the plan either way. */
int nvidia_plan(struct nvidia_plan *plan, struct nvidia_chip chip, const char *list);
void nvidia_plan_free(struct nvidia_plan *plan);

/* NULL if it has none. */
const char *nvidia_description(const struct nvidia_plan *plan, const char *name);
const char *nvidia_unit(const struct nvidia_plan *plan, const char *name);
enum gtap_counter_meaning nvidia_meaning(const char *name);
