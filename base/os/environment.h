/* This process's environment variables. */
#pragma once

#include <stdbool.h>

/* NULL if it is not set. In a setuid program, none is. */
static inline const char *os_variable(const char *name);
/* NULL unsets it. */
bool os_set_variable(const char *name, const char *value);

/* Each as NAME=VALUE, and then NULL. Valid until one is set. */
char *const *os_variables(void);
void os_clear_variables(void);

#include "native_environment.h"
