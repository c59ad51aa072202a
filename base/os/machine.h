/* Facts about the machine. Each is zero or empty where the system does not tell. */
#pragma once

#include <stddef.h>
#include <stdint.h>

void os_host_name(char *name, size_t size);
/* Such as "Linux 6.1.0". */
void os_version(char *text, size_t size);

/* Changes whenever the machine starts. */
void os_boot_id(uint8_t id[16]);
/* Two processes know each other by their ids only if this is the same for both. */
uint64_t os_pid_namespace(void);

/* Never blocks and never fails, also in a container without /dev. Not for secrets. */
void os_random(uint8_t bytes[16]);
