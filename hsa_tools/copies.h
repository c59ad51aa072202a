/* Copies: those of the runtime's copy functions, and those that HIP does by kernel. */
#pragma once

#include "hsa_tools/commands.h"
#include "hsa_tools/executables.h"

/* Adds the direction and the bytes to the command of one of HIP's own kernels. */
void copies_describe_kernel(struct hsa_command *command, const struct hsa_kernel *kernel,
                            const void *arguments, uint64_t items,
                            const struct submitter *submitter);

extern const struct hook copy_hooks[];

void copies_start(void);
