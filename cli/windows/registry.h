/* The machine's part of the registry. Functions that change it return 0 or an errno value. */
#pragma once

#include "support/text.h"

/* Adds the names of a key's values. With `only_zeros`, just of those that are the number 0. */
void registry_names(const char *key, bool only_zeros, struct strings *names);
/* A new string, or NULL. */
char *registry_text(const char *key, const char *name);

/* With NULL for `text`, the value is the number 0. */
int registry_set(const char *key, const char *name, const char *text);
int registry_remove(const char *key, const char *name);
/* Only if it has neither values nor keys. */
void registry_remove_if_empty(const char *key);
