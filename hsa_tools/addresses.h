/* Where memory lies, and so which way a copy goes. */
#pragma once

#include "hsa_tools/agents.h"

/* Whether it is host memory that the runtime does not know. What it does know may be a staging
 * buffer, or locked for one copy, so that says nothing about the program's own memory. */
bool address_is_pageable(const void *address);

/* HIP names the GPU as both agents when it wants that GPU's engine, so the memory decides. The
 * agents, which may be NULL, only tell GPUs apart where it does not. */
enum gtap_command_kind address_copy_kind(const void *target, const struct agent *to,
                                         const void *source, const struct agent *from);
