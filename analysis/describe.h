/* Short phrases for the things in a profile. Each returns a new string. */
#pragma once

#include "analysis/totals/totals.h"

/* "process 4121 (solver)", with its rank if it has one. */
char *describe_process(const struct process *process);
/* "clCreateKernel returned CL_INVALID_KERNEL_NAME", with the count if it is above one. */
char *describe_failure(const struct failure *failure);
char *describe_status(const struct api *api, int64_t status);
/* "kernel stencil" or "host_to_device of 4.00 KiB". */
char *describe_command(const struct command *command);
/* "1,200 kernels". */
char *describe_count(uint64_t count, const char *one, const char *many);
/* "256x4". */
char *describe_sizes(const uint64_t sizes[3], const char *if_none);
/* "0-4, 7", and at most eight such parts. Sorts the numbers. */
char *describe_numbers(struct numbers *numbers);
/* What sets a row apart under the grouping, or NULL. */
char *describe_group(const struct row_key *key);

/* A sentence on how well the hosts' clocks agree; NULL for one host. */
char *describe_alignment(const struct profile *profile);

/* Programs search for devices, and ask for properties that only some have, and get over an error.
 */
bool failure_is_an_answer(const struct failure *failure);

/* Sentences on the settings files that were used without being named. */
struct strings describe_local_settings(const struct profile *profile);

/* What killed it: a signal, or on Windows an exception. A new string. */
char *describe_signal(const struct ending *ending);
