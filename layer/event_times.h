/* When a command ran, by what the driver says of its event. */
#pragma once

#include "layer/driver.h"
#include "recorder/command.h"

/* For a command whose own event does not tell its start. Without a marker, nothing does. */
struct start_elsewhere {
  bool is_elsewhere;
  cl_event marker; /* it ends when the command starts */
};

/* For a command that is complete. */
struct device_times event_times(cl_event event, enum gtap_command_kind kind,
                                struct start_elsewhere start);

/* From now on kernels may enqueue kernels. */
void event_times_expect_children(void);
