/* Hardware counters, read round each launch with the Range Profiler. One kernel runs at a time. */
#pragma once

#include "recorder/command.h"

extern HIDDEN bool counting_wanted;

/* Called as the driver's launch call begins. If it returns true, counting_end must follow on the
 * same thread, and other launches wait until then. */
bool counting_begin(void *context, const char *kernel, uint64_t command);
void counting_end(uint64_t command, bool launched);

/* A kernel's record can come before its counts have been read, or after. Whichever is second writes
 * the completion. False if the command is not a counted one. */
bool counting_complete(const struct command_record *record, uint64_t queued);

void counting_forget_context(void *context);
