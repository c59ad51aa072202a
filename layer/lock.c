#include "layer/lock.h"

struct guest_lock layer_tables;
HOLD_ACROSS_FORKS(layer_tables);
