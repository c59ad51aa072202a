/* The program's hip* calls, through the tracer callback that HIP offers from 5.4 on. */
#pragma once

#include "hsa_tools/hip_current_call.h"

/* HIP has one callback. This is set while a library is loaded that may ask for it too. */
extern HIDDEN bool hip_calls_may_be_taken;

bool hip_calls_are_recorded(void);

/* Hooks HIP if it is loaded by now. It may be in the middle of starting. */
void hip_calls_attach(void);
