/* The command's half of the Python package's blocks, which recorder/blocks.h describes. The package
 * starts these two subcommands as children of the process that it is in, the *subject*. They are no
 * interface for users. */
#pragma once

#include "support/invocation.h"

/* At import. The operand is the absolute path of the directory for temporary files. It prints
 * entries that each end with a zero byte:
 *
 *   set NAME=VALUE    a variable for the subject to set
 *   directory PATH    one that the subject is to remove when it exits; it need not come to exist
 *   late TITLE        a runtime that has started already, without its collector
 *   ranges PATH       the library that records ranges
 */
extern const struct subcommand block_prepare_command;

/* For each block. The operands are the directory for its profile, and then pairs of paths: a file
 * that frames name, and the one to name in its place.
 *
 * It waits for an empty line, which says that it may read the subject's memory. It writes a zero
 * byte to standard error once all is being recorded. It then reads a line with the block's start
 * and end, by os_raw_ns, and writes the profile. Another zero byte and its path follow. If the
 * subject ends first, the summary goes to standard output. */
extern const struct subcommand block_record_command;
