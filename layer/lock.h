/* One lock guards the layer's tables. It is held for moments, and never across a driver call. */
#pragma once

#include "recorder/lock.h"

extern HIDDEN struct guest_lock layer_tables;

__attribute__((warn_unused_result)) static inline bool layer_lock(void) {
  return guest_lock(&layer_tables);
}

static inline void layer_unlock(void) {
  guest_unlock(&layer_tables);
}
