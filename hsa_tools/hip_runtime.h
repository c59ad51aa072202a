/* The HIP library in this process: its release, and what it can tell about a call. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define HIP_LIBRARY "libamdhip64"

typedef int hip_callback(uint32_t domain, uint32_t id, void *data);

/* Registers the callback, if HIP is loaded and takes one. Returns whether it did. */
bool hip_runtime_open(hip_callback *callback);
bool hip_runtime_has_rival(void);

/* The size of HIP's record of a call, after which it keeps the functions to call back. It is 0 for
 * a release that is not known, which is then left alone. This calls HIP, so it is for a callback:
 * before the first, HIP may still be starting. */
size_t hip_runtime_record_size(void);

const char *hip_runtime_function_name(uint32_t id);

/* HIP's callback is not told a call's result, but its thread's last error can be read. The first
 * function says, as a call begins, whether that will show the result. Both call HIP. */
bool hip_runtime_will_show_result(void);
/* As a record's status. */
uint64_t hip_runtime_result(void);

/* Takes the callback away from HIP, for all threads. Returns whether it has to be resumed. */
bool hip_runtime_suspend_callback(void);
void hip_runtime_resume_callback(void);
/* Whether, with a callback, the handler of a launch reads a stream that may be gone by then. */
bool hip_runtime_reads_streams_late(void);
