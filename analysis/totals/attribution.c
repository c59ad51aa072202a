#include "analysis/totals/attribution.h"

#include "merge/read/limits.h"

void attribution_add_range(struct attribution *attribution, const struct range_event *range,
                           uint64_t *device_ns) {
  const struct origin *origin = &range->origin;
  APPEND(attribution->regions,
         (struct region){origin->source->process, range->nests ? origin->thread : GTAP_UNKNOWN,
                         origin->start, origin->start + (int64_t)origin->duration, device_ns});
}

void attribution_add_command(struct attribution *attribution, const struct command_event *command) {
  if (command->source->process->has_markers)
    APPEND(attribution->commands,
           (struct launched){command->source->process, command->thread, command->time.enqueued,
                             (uint64_t)command->time.duration});
}

static int compare_regions(const void *a, const void *b) {
  return COMPARE(((const struct region *)a)->start, ((const struct region *)b)->start);
}

static int compare_commands(const void *a, const void *b) {
  return COMPARE(((const struct launched *)a)->time, ((const struct launched *)b)->time);
}

/* Regions before `*open` have ended, and those from `next` on have not begun. */
static void charge(struct region *regions, size_t *open, size_t next,
                   const struct launched *command) {
  for (size_t at = *open; at < next; at++) {
    struct region region = regions[at];
    if (region.end < command->time) {
      regions[at] = regions[*open];
      regions[(*open)++] = region;
    } else if (region.process == command->process &&
               (region.thread == GTAP_UNKNOWN || region.thread == command->thread)) {
      *region.device_ns += command->ns;
    }
  }
}

/* A chunk is read by the earliest start in it, so every range that began by `time` is known. */
void attribution_settle(struct attribution *attribution, int64_t time) {
  SORT(attribution->regions, compare_regions);
  SORT(attribution->commands, compare_commands);
  size_t open = 0;
  size_t next = 0;
  size_t kept = 0;
  FOR_EACH (command, attribution->commands) {
    while (next < attribution->regions.count &&
           attribution->regions.items[next].start <= command->time)
      next++;
    if (command->time < time)
      charge(attribution->regions.items, &open, next, command);
    else
      attribution->commands.items[kept++] = *command;
    if (command->time < time && next - open > MOST_OPEN_RANGES) {
      limits_refuse(command->process->latest, MOST_OPEN_RANGES, "ranges open at once on one host");
      break;
    }
  }
  attribution->commands.count = kept;
  kept = 0;
  FOR_EACH (region, attribution->regions)
    if (region->end >= time)
      attribution->regions.items[kept++] = *region;
  attribution->regions.count = kept;
}

void attribution_free(struct attribution *attribution) {
  free(attribution->regions.items);
  free(attribution->commands.items);
}
