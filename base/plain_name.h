/* The name of a C++ function, for collectors, which carry no demangler. */
#pragma once

#include <stdbool.h>

enum { PLAIN_NAME_SIZE = 512 };

/* Gives "math::gemm" for the symbol of `void math::gemm<float>(float *)`. Returns false if the
 * symbol is not mangled, or its name is too long or no row of identifiers. */
bool plain_name_of(const char *symbol, char name[PLAIN_NAME_SIZE]);
