/* Asks the kernel for the registers and stack of a running thread. The event is off between
 * requests and is not inherited, so the program pays only for the samples themselves. */
#pragma once

#include "cli/launch/sampling/unwind.h"

struct perf_probe;

struct perf_answer {
  struct unwind_registers registers;
  struct stack_copy stack; /* valid until the next answer */
  uint64_t delay_ns;       /* that the thread ran after the request */
  uint64_t steady_ns;      /* when it was given */
};

/* The first event on a machine takes tens of milliseconds to open. This opens one on the side, and
 * keeps it. Until then, perf_open fails with EAGAIN. */
void perf_prepare(void);

/* NULL, with errno as for note_no_perf, on failure. */
struct perf_probe *perf_open(uint32_t thread);
void perf_close(struct perf_probe *probe);

/* The answer comes within some microseconds of the thread's running. */
void perf_ask(struct perf_probe *probe);
/* It becomes readable with an answer, and may do so without one. */
int perf_descriptor(const struct perf_probe *probe);
bool perf_has_answer(const struct perf_probe *probe);
/* For a thread that has run since the last look: whether that was too short for an answer. */
bool perf_may_still_answer(struct perf_probe *probe);
/* Ends the request. Returns false if it had no answer in time. */
bool perf_take(struct perf_probe *probe, struct perf_answer *answer);
