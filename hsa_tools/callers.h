/* Whose an HSA call is: the program's, or that of HIP or OpenCL working for it. */
#pragma once

#include "recorder/call.h"

#define CALLER __builtin_return_address(0)

enum caller {
  CALLER_PROGRAM,
  CALLER_RUNTIME,          /* one whose own calls are not recorded, so these must stand for them */
  CALLER_RECORDED_RUNTIME, /* one whose own calls are */
};

/* Whether the user asked for all that such runtimes do. */
extern HIDDEN bool callers_list_runtimes;

/* For the calling thread, in code at `address`. */
enum caller caller_at(const void *address);

/* Of this thread's latest call, for the hook inside its wrapper. */
extern _Thread_local uint8_t last_caller __attribute__((tls_model("initial-exec")));

/* Begins a call of an HSA function. A runtime's is left out, or marked as not the program's. */
struct call caller_begin_call(uint32_t function, const void *address);

/* Looks for HIP and OpenCL among the loaded libraries. */
void callers_find_runtimes(void);

/* In between, this thread's calls are those that HSA makes through its own table. */
void callers_begin_loading_code(void);
void callers_end_loading_code(void);
