/* The little that is read of a device's ELF file. elfutils does not run on every system. */
#pragma once

#include <stddef.h>

/* Its e_machine; or 0 unless it is a 64-bit little-endian ELF file. */
unsigned elf_machine(const char *bytes, size_t length);

/* The functions that it defines, with `;` after each. A new string. */
char *elf_function_names(const char *bytes, size_t length);
