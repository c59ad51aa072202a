/* Copies: those of the runtime's copy functions, and those that HIP does by kernel. */
#pragma once

#include "hsa_tools/executables.h"
#include "hsa_tools/submitters.h"

/* Adds the direction and the bytes to the record of one of HIP's own kernels. */
void copies_describe_kernel(struct command_record *record, const struct kernel *kernel,
                            const void *arguments, uint64_t items,
                            const struct submitter *submitter);

extern const struct hook copy_hooks[];

void copies_start(void);
