#include "merge/stream/pairing.h"

/* One process's use of one device. */
struct paired_device {
  struct paired_device_key {
    const struct process *process;
    const struct device *device;
  } key;
  bool has_upper_commands;
  int64_t transfers_until; /* the upper runtime has a transfer open up to this time */
  int64_t commands_until;
  struct unpaired_commands waiting; /* its kernels, oldest first; a paired one has no command */
  size_t first_waiting;
};

static bool uses(const struct source *source, const struct device *device) {
  MAP_FOR_EACH (entry, &source->queues)
    if (((const struct queue *)entry->value)->device == device)
      return true;
  return false;
}

bool pairing_applies(const struct source *source, const struct device *device) {
  FOR_EACH (other, source->process->sources)
    if (device && (source_runs_on(source, *other) || source_runs_on(*other, source)) &&
        uses(*other, device))
      return true;
  return false;
}

void unpaired_add(struct unpaired_commands *unpaired, const struct event *event,
                  const struct command *command, int64_t seen) {
  struct unpaired_command copy = {*event, seen};
  copy.event.detail = memcpy(must(malloc(event->detail_size)), command, event->detail_size);
  APPEND(*unpaired, copy);
}

static struct command *command_of(const struct unpaired_command *unpaired) {
  return (struct command *)unpaired->event.command;
}

void unpaired_free(struct unpaired_commands *unpaired) {
  FOR_EACH (each, *unpaired)
    free(command_of(each));
  free(unpaired->items);
}

void pairing_take(struct pairing *pairing, struct unpaired_commands *commands) {
  FOR_EACH (each, *commands)
    APPEND(pairing->held, *each);
  free(commands->items);
}

static void drop(struct unpaired_command *unpaired) {
  free(command_of(unpaired));
  unpaired->event.command = NULL;
}

static void deliver(struct event_list *decided, struct unpaired_command *unpaired,
                    enum match match) {
  struct event event = unpaired->event;
  struct command *command = event_list_add_detail(decided, event.detail_size, &event.detail_at);
  memcpy(command, command_of(unpaired), event.detail_size);
  command->match = match;
  command->serial = 0;
  event_list_count_command(decided, &event);
  *event_list_add(decided) = event;
  drop(unpaired);
}

static void combine(struct unpaired_command *upper, const struct event *lower) {
  /* The lower command's copy has the room for its readings. */
  struct command *both =
      memcpy(must(malloc(lower->detail_size)), lower->detail, lower->detail_size);
  *both = *upper->event.command;
  both->resources = lower->command->resources;
  both->reading_count = lower->command->reading_count;
  if (both->shape.local[0] == GTAP_UNKNOWN) /* the program left the choice to the driver */
    memcpy(both->shape.local, lower->command->shape.local, sizeof both->shape.local);
  free(command_of(upper));
  struct event *event = &upper->event;
  event->command = both;
  event->detail_size = lower->detail_size;
  if (event->outcome == OUTCOME_TIMED || lower->outcome != OUTCOME_TIMED)
    return;
  event->outcome = OUTCOME_TIMED;
  event->start = lower->start;
  event->end = lower->end;
  event->misfit = lower->misfit;
  event->execution.since_queued = lower->execution.since_queued;
}

static void pair_kernel(struct paired_device *device, struct unpaired_command *lower,
                        struct event_list *decided) {
  struct unpaired_commands *waiting = &device->waiting;
  while (device->first_waiting < waiting->count &&
         !command_of(&waiting->items[device->first_waiting]))
    device->first_waiting++;
  for (size_t at = device->first_waiting; at < waiting->count; at++) {
    struct unpaired_command *upper = &waiting->items[at];
    if (command_of(upper) && command_of(upper)->kernel == command_of(lower)->kernel &&
        upper->seen >= lower->event.execution.enqueued) {
      combine(upper, &lower->event);
      deliver(decided, upper, MATCH_FOUND);
      drop(lower);
      return;
    }
  }
  deliver(decided, lower, MATCH_MISSING);
}

static void take_upper(struct paired_device *device, struct unpaired_command *upper,
                       struct event_list *decided) {
  if (!device->has_upper_commands)
    device->transfers_until = device->commands_until = INT64_MIN;
  device->has_upper_commands = true;
  device->commands_until = MAX(device->commands_until, upper->seen);
  if (gtap_is_transfer(command_of(upper)->kind))
    device->transfers_until = MAX(device->transfers_until, upper->seen);
  if (command_of(upper)->kernel)
    APPEND(device->waiting, *upper);
  else
    deliver(decided, upper, MATCH_NOT_EXPECTED);
}

static bool serves_upper_command(const struct paired_device *device, const struct event *lower) {
  int64_t until =
      gtap_is_transfer(lower->command->kind) ? device->transfers_until : device->commands_until;
  return device->has_upper_commands && lower->execution.enqueued <= until;
}

/* Commands come here in the order in which they were enqueued. */
static void decide(struct pairing *pairing, struct unpaired_command *unpaired,
                   struct event_list *decided) {
  const struct event *event = &unpaired->event;
  struct paired_device_key key = {event->source->process, event->command->device};
  struct paired_device *device = index_entry(&pairing->devices, &key, sizeof key, sizeof *device);
  if (event->source->runtime->runs_on)
    take_upper(device, unpaired, decided);
  else if (event->command->kernel)
    pair_kernel(device, unpaired, decided);
  else if (serves_upper_command(device, event))
    drop(unpaired);
  else
    deliver(decided, unpaired, MATCH_NOT_EXPECTED);
}

/* A kernel that was over by `time` can get no partner. Returns the earliest enqueue of the rest. */
static int64_t give_up_on_expired(struct paired_device *device, int64_t time,
                                  struct event_list *decided) {
  size_t kept = 0;
  FOR_EACH (upper, device->waiting) {
    if (command_of(upper) && upper->seen < time)
      deliver(decided, upper, MATCH_MISSING);
    else if (command_of(upper))
      device->waiting.items[kept++] = *upper;
  }
  device->waiting.count = kept;
  device->first_waiting = 0;
  return kept ? device->waiting.items[0].event.execution.enqueued : time;
}

/* The upper runtime's come first at one instant, and a submission just after its completion. */
static int compare_enqueues(const void *left, const void *right) {
  const struct event *a = &((const struct unpaired_command *)left)->event;
  const struct event *b = &((const struct unpaired_command *)right)->event;
  if (a->execution.enqueued != b->execution.enqueued)
    return COMPARE(a->execution.enqueued, b->execution.enqueued);
  int order = COMPARE(!a->source->runtime->runs_on, !b->source->runtime->runs_on);
  if (!order)
    order = event_compare_at_instant(a, b);
  return order ? order
               : COMPARE(a->outcome == OUTCOME_UNFINISHED, b->outcome == OUTCOME_UNFINISHED);
}

static bool is_submission_of(const struct event *event, const struct event *previous) {
  return event->outcome == OUTCOME_UNFINISHED && event->source == previous->source &&
         event->execution.id == previous->execution.id;
}

struct event_list *pairing_decide(struct pairing *pairing, int64_t *time) {
  if (!pairing->held.count && !pairing->devices.entries.count)
    return NULL;
  struct event_list *decided = event_list_create(false);
  struct event previous = {0};
  size_t kept = 0;
  SORT(pairing->held, compare_enqueues);
  FOR_EACH (each, pairing->held) {
    if (each->event.execution.enqueued >= *time) {
      pairing->held.items[kept++] = *each;
    } else if (is_submission_of(&each->event, &previous)) {
      drop(each);
    } else {
      previous = each->event;
      decide(pairing, each, decided);
    }
  }
  pairing->held.count = kept;
  int64_t given = *time;
  FOR_EACH (device, pairing->devices.entries) {
    int64_t earliest = give_up_on_expired(*device, given, decided);
    *time = MIN(*time, earliest);
  }
  event_list_sort(decided);
  return decided;
}

void pairing_free(struct pairing *pairing) {
  FOR_EACH (device, pairing->devices.entries)
    unpaired_free(&((struct paired_device *)*device)->waiting);
  index_free(&pairing->devices);
  unpaired_free(&pairing->held);
}
