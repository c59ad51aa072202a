#include "hsa_tools/hip_current_call.h"

_Thread_local const struct hip_call *hip_current_call;
