/* OpenCL's part in explaining a run, as cli/runtimes/runtime.h describes it. */
#pragma once

#include "cli/launch/evidence.h"

bool opencl_is_driver(const char *path);
bool opencl_explain_silence(const struct investigation *investigation,
                            const struct sighting *sighting, const struct runtime_support *runtime);
void opencl_explain_gaps(const struct investigation *investigation,
                         const struct runtime_support *runtime);
void opencl_explain_absence(struct diagnosis *diagnosis);
