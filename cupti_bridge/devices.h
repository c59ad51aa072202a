#pragma once

/* Describes the GPUs once the driver can list them. It calls the driver, so it must not run inside
 * one of CUPTI's callbacks. */
void devices_describe_when_ready(void);
