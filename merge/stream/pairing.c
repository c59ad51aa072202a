#include "merge/stream/pairing.h"

/* One process's use of one device. */
struct pairing {
  struct pairing_key {
    const struct process *process;
    const struct device *device;
  } key;
  bool examined;
  bool shared;
  int64_t transfers_until; /* the upper runtime has a transfer open up to this time */
  int64_t commands_until;
  ARRAY(struct command_event) waiting; /* its kernels without a twin yet, oldest first */
  size_t first_waiting;
};

static bool is_upper(const struct source *source) {
  return strcmp(source->collector, "opencl") == 0;
}

static bool is_lower(const struct source *source) {
  return strcmp(source->collector, "hsa") == 0;
}

static bool uses(const struct source *source, const struct device *device) {
  MAP_FOR_EACH (entry, &source->queues)
    if (((const struct queue *)entry->value)->device == device)
      return true;
  return false;
}

static struct pairing *pairing_of(struct twins *twins, const struct command_event *command) {
  struct pairing_key key = {command->source->process, command->device};
  struct pairing *pairing = index_entry(&twins->pairings, &key, sizeof key, sizeof *pairing);
  if (pairing->examined)
    return pairing;
  bool used_by[2] = {false, false};
  FOR_EACH (source, key.process->sources)
    if (is_upper(*source) || is_lower(*source))
      used_by[is_upper(*source)] |= uses(*source, key.device);
  pairing->examined = true;
  pairing->shared = used_by[false] && used_by[true];
  pairing->transfers_until = pairing->commands_until = INT64_MIN;
  return pairing;
}

static void pass_on(const struct twins *twins, const struct command_event *command) {
  twins->visitor->command(twins->visitor->context, command);
}

void twins_take(struct twins *twins, const struct command_event *command) {
  if (command->source->process->sources.count > 1 && command->device &&
      pairing_of(twins, command)->shared)
    APPEND(twins->held, *command);
  else
    pass_on(twins, command);
}

static int64_t open_until(const struct command_event *command) {
  return command->outcome == OUTCOME_UNFINISHED ? INT64_MAX - 1 : command->time.seen;
}

static void pass_on_unmatched(const struct twins *twins, struct command_event command) {
  command.match = MATCH_MISSING;
  pass_on(twins, &command);
}

static void pair_kernel(const struct twins *twins, struct pairing *pairing,
                        const struct command_event *lower) {
  for (size_t at = pairing->first_waiting; at < pairing->waiting.count; at++) {
    struct command_event *upper = &pairing->waiting.items[at];
    if (upper->match || upper->kernel != lower->kernel || open_until(upper) < lower->time.enqueued)
      continue;
    upper->match = MATCH_FOUND;
    upper->resources = lower->resources;
    upper->readings = lower->readings;
    /* Where the program left the choice to the driver. */
    if (upper->shape.local[0] == GTAP_UNKNOWN)
      memcpy(upper->shape.local, lower->shape.local, sizeof upper->shape.local);
    if (upper->outcome != OUTCOME_TIMED && lower->outcome == OUTCOME_TIMED) {
      upper->outcome = OUTCOME_TIMED;
      int64_t enqueued = upper->time.enqueued;
      upper->time = lower->time;
      upper->time.enqueued = enqueued;
    }
    pass_on(twins, upper);
    while (pairing->first_waiting < pairing->waiting.count &&
           pairing->waiting.items[pairing->first_waiting].match)
      pairing->first_waiting++;
    return;
  }
  pass_on_unmatched(twins, *lower);
}

/* Commands come here in the order in which they were enqueued. */
static void sort_out(struct twins *twins, const struct command_event *command) {
  struct pairing *pairing = pairing_of(twins, command);
  if (is_upper(command->source)) {
    pairing->commands_until = MAX(pairing->commands_until, open_until(command));
    if (gtap_is_transfer(command->kind))
      pairing->transfers_until = MAX(pairing->transfers_until, open_until(command));
    if (command->kernel)
      APPEND(pairing->waiting, *command);
    else
      pass_on(twins, command);
  } else if (command->kernel) {
    pair_kernel(twins, pairing, command);
  } else if (command->time.enqueued > (gtap_is_transfer(command->kind) ? pairing->transfers_until
                                                                       : pairing->commands_until)) {
    pass_on(twins, command);
  }
}

/* Returns the earliest enqueue that still waits, or `time`. */
static int64_t give_up_on_expired(const struct twins *twins, struct pairing *pairing,
                                  int64_t time) {
  size_t kept = 0;
  int64_t earliest = time;
  FOR_EACH (upper, pairing->waiting) {
    if (!upper->match && open_until(upper) < time) {
      pass_on_unmatched(twins, *upper);
    } else if (!upper->match) {
      earliest = MIN(earliest, upper->time.enqueued);
      pairing->waiting.items[kept++] = *upper;
    }
  }
  pairing->waiting.count = kept;
  pairing->first_waiting = 0;
  return earliest;
}

static int compare_enqueues(const void *left, const void *right) {
  const struct command_event *a = left;
  const struct command_event *b = right;
  return a->time.enqueued != b->time.enqueued ? COMPARE(a->time.enqueued, b->time.enqueued)
                                              : COMPARE(a->id, b->id);
}

int64_t twins_settle(struct twins *twins, int64_t time) {
  SORT(twins->held, compare_enqueues);
  size_t kept = 0;
  FOR_EACH (command, twins->held) {
    /* Unfinished commands arrive last, whenever they were enqueued. */
    if (command->time.enqueued < time &&
        (command->outcome != OUTCOME_UNFINISHED || time == INT64_MAX))
      sort_out(twins, command);
    else
      twins->held.items[kept++] = *command;
  }
  twins->held.count = kept;
  int64_t passed = time;
  FOR_EACH (pairing, twins->pairings.entries) {
    int64_t earliest = give_up_on_expired(twins, *pairing, time);
    passed = MIN(passed, earliest);
  }
  return passed;
}

void twins_free(struct twins *twins) {
  FOR_EACH (pairing, twins->pairings.entries)
    free(((struct pairing *)*pairing)->waiting.items);
  index_free(&twins->pairings);
  free(twins->held.items);
}
