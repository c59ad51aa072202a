/* OpenCL's probes, as cli/runtimes/runtime.h describes them. */
#pragma once

#include "cli/probe/probe.h"
#include "cli/runtimes/opencl/setup.h"

/* Also tells each "platform", before its devices. */
void opencl_list_devices(FILE *out, const char *loader);
void opencl_run_trial(FILE *out, size_t device);
void opencl_load_driver(FILE *out, const char *library);

/* Runs the last of those. Returns what is wrong with the driver as a new string, or NULL. */
char *driver_problem(const struct registration *driver, unsigned limit_s);
/* The same, as a check of the doctor's. */
void check_driver(struct examination *examination, const struct registration *driver,
                  const char *remedy);
