/* `code`: keeps kernels' sources and binaries in the result file, each once. */
#pragma once

#include "format/records.h"

#include <stddef.h>

bool code_is_wanted(void);

/* `kernels` lists the names in it, with `;` between; NULL for an ELF file, which has its own list.
 */
void code_keep(enum gtap_code_kind kind, const void *bytes, size_t length, const char *kernels);
