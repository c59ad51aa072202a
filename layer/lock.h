/* One lock guards the layer's tables. It is held for moments, and never across a driver call. */
#pragma once

#include <stdbool.h>

void layer_lock(void);
void layer_unlock(void);
/* Whether the lock can be had from an exit handler. It is not kept. */
bool layer_lock_is_free_at_exit(void);
