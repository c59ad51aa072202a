/* The name of a C++ function, for collectors, which carry no demangler. */
#pragma once

/* Gives "math::gemm" for the symbol of `void math::gemm<float>(float *)`, as a new string. NULL if
 * the symbol is not mangled, if its name is no row of identifiers, or without memory. */
char *plain_name_of(const char *symbol);
