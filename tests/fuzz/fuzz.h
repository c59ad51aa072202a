/* What the fuzz targets share. */
#pragma once

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length);

enum scratch { SCRATCH_INPUT, SCRATCH_OUTPUT, SCRATCH_COUNT };

/* Replaces the contents of a file in memory, and returns its path. */
const char *scratch_file(enum scratch which, const void *bytes, size_t length);

/* Ends the process, as a sanitizer would, if a property does not hold. */
#define REQUIRE(condition) ((condition) ? (void)0 : broken(#condition))
_Noreturn void broken(const char *property);
