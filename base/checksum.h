#pragma once

#include <stddef.h>
#include <stdint.h>

/* CRC-32C. Start with `crc` 0; pass a result back in to continue it. */
uint32_t crc32c(uint32_t crc, const void *bytes, size_t length);
