/* Access lists, as far as gputap's ideas of owners and permissions need them. */
#pragma once

#include "base/os/files.h"
#include "base/os/windows/win32.h"

/* For a new file or directory that only this user, administrators and the system may open. It
 * fails with NULL. */
SECURITY_ATTRIBUTES *private_access(void);
/* These widen that. The file was opened with WRITE_DAC. */
void let_directory_decide(HANDLE file);
void let_everyone_read(HANDLE file);

/* Sets the owner and the permissions. The owner is 0 for administrators and the system. */
void read_access(HANDLE file, struct file_status *status);
uint32_t own_user_number(void);

/* Whether its integrity level is above the usual one, as after "Run as administrator". */
bool is_elevated(HANDLE process);
