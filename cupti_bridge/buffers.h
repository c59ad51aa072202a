/* The buffers that CUPTI fills with activity records. */
#pragma once

#include "cupti_bridge/cupti_abi.h"

buffer_request buffers_give;
buffer_delivery buffers_take_back;

/* Gets the buffers that hold no unfinished record. */
void buffers_flush(void);
/* Gets all of them, and notes if records went to another profiler. */
void buffers_flush_at_exit(void);
