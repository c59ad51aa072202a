/* Finds a libcupti that suits this process and its driver, and subscribes to it. */
#pragma once

#include "cupti_bridge/cupti_abi.h"

#include <stdbool.h>

extern struct cupti cupti;
extern uint32_t cupti_version;
extern void *cupti_library;
extern void *cupti_subscriber;

/* Returns the subscriber, or NULL after recording why there is none. */
void *library_subscribe(subscriber_callback *callback);
