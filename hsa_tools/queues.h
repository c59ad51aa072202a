/* Queues. The program gets an intercept queue, whose packets pass through the collector. */
#pragma once

#include "hsa_tools/flights.h"

extern const struct hook queue_hooks[];
