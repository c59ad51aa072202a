/* The collector's own thread. It does what the device is waiting for while the program is
 * elsewhere: feeding a backlog, starting counted kernels, and passing signals on. The runtime's
 * thread cannot serve, since any of the program's handlers can hold it up.
 *
 * It starts when first needed, which in most programs is never, and takes no lock that it could not
 * do without. */
#pragma once

#include <stdbool.h>

/* `job` does whatever is due, and returns whether more is to come. Call this before the rest. */
void worker_set_job(bool (*job)(void));

/* Has it look for work now. Returns false if the thread cannot be started. */
bool worker_wake(void);
/* Returns once the thread has ended. */
void worker_stop(void);
