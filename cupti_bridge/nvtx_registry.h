/* What the program has registered with NVTX. All of it lasts as long as the process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* The handle of a domain or a registered string is its text. Each library that has a copy of NVTX
 * creates them anew, so equal texts share one. NULL if memory runs out. */
const char *registry_handle(const char *text);

enum registered_kind { REGISTERED_CATEGORY, REGISTERED_LAYOUT };

/* Ids count within a domain. A later value hides an earlier one. */
bool registry_add(enum registered_kind kind, const char *domain, uint64_t id, void *value);
/* It takes no lock. NULL if there is none. */
const void *registry_find(enum registered_kind kind, const char *domain, uint64_t id);
