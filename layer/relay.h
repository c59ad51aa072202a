/* The program's callback, kept while one of the layer's stands in for it. */
#pragma once

#include "recorder/libraries.h"

#include <stddef.h>

/* Starts a larger struct. Relays stay on a list, because a driver may never call back, and a leak
 * checker in the program must not blame it for ours. */
struct relay {
  struct relay *previous;
  struct relay *next;
  any_function notify;
  void *user_data;
};

/* Returns `size` zeroed bytes that begin with a relay, or NULL. */
void *relay_create(size_t size, any_function notify, void *user_data);
void relay_destroy(struct relay *relay);
