/* The signal handlers that the program, or HIP, gives to the runtime.
 *
 * With any tracer callback, the handler of a launch in HIP 7.2 reads the launch's graph and stream.
 * A later handler may free the graph, and the runtime runs them in any order; so HIP's are kept in
 * order. The program may free the stream; so that waits for them. */
#pragma once

#include "hsa_tools/runtime.h"

extern const struct hook handler_hooks[];

/* For the start of a HIP call that frees a stream, and whenever it sees work finish. The wait is
 * short even if the handlers are held up. In any other call it does nothing. */
void handlers_catch_up(void);

/* For before a signal is destroyed. */
void handlers_forget_signal(hsa_signal_t signal);
void handlers_stop(void);
