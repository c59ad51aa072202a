/* What the devices did in a recent stretch of time, while their programs still run. A command has
 * no times until its program sees it finish, so the latest moments are often not known yet. */
#pragma once

#include "analysis/cover.h"
#include "analysis/totals/durations.h"
#include "merge/stream/walk.h"
#include "merge/timeline.h"

/* The commands of one name or one device. Those that reach out of the stretch count in part. */
struct activity_row {
  const char *name;
  enum gtap_command_kind kind;
  struct cover busy;
  double count;
  double bytes;               /* NaN if it is unknown */
  struct durations durations; /* whole */
  uint64_t in_flight;
  bool is_unknown; /* more of them may have run */
  bool lacks_some; /* of a device: filters or a pause left commands out */
  bool has_hole;   /* of a device: they may have been of any name */
  bool has_work;
  int64_t known_until;
};

struct activity {
  struct interval stretch;
  bool is_unknown;              /* on every device that has work */
  struct activity_row *devices; /* by number */
  size_t device_count;
  struct index kernels; /* the busiest first */
  struct index transfers;
};

/* The stretch begins with the query's window, or after what was overwritten. It ends where
 * knowledge does, if that leaves `least_ns` of it, and else with the window. */
void activity_measure(struct activity *activity, struct profile *profile, const struct query *query,
                      uint64_t least_ns);
void activity_free(struct activity *activity);
