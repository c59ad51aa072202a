#pragma once

/* A C++ kernel's name as a table has room for: without its return type and parameters, and if it is
 * still long, without its deeper template arguments. A new string. */
char *short_kernel_name(const char *name);
