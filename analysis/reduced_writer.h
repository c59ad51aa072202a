/* Writes a process's names and totals into a merged file, in place of its events. */
#pragma once

#include "merge/write/packer.h"

void reduced_write(struct packer *packer, struct profile *profile, struct process *process);
