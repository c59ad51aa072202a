/* The finding that ranks wait for each other in collectives. */
#include "analysis/describe.h"
#include "analysis/findings/detector.h"

#include <inttypes.h>

enum {
  NOTICEABLE_NS = NS_PER_MS,
  /* Some rank is always last. It stands out if it causes this many times the others' waiting. */
  STANDS_OUT_TIMES = 2,
  /* Kernels differ by a part in so many even when all ranks are on time. */
  USUAL_DIFFERENCE = 10,
  MOST_OTHERS_SHOWN = 3,
  /* With no rank to blame, waiting has to take a part in so many of the collectives' time. */
  MUCH_WAITING = 3,
  TELLING_PART_OF_RUN = 50,
};

struct suspect {
  const struct communicator *communicator;
  const struct participant *member;
  /* What it caused, less what it waited in other communicators: it may only pass a delay on. */
  double blame_ns;
};

struct suspects {
  struct suspect *items;
  size_t count;
  size_t capacity;
};

/* One device of one process, in all its communicators. */
struct waiting_device {
  struct waiting_device_key {
    const struct source *source;
    const struct device *device;
  } key;
  uint64_t ns;
};

static struct waiting_device *waiter_of(struct index *waiters, const struct participant *member) {
  struct waiting_device_key key = {member->key.source, member->key.device};
  return index_entry(waiters, &key, sizeof key, sizeof(struct waiting_device));
}

static void add_suspects(struct suspects *suspects, const struct communicator *communicator,
                         struct index *waiters) {
  uint64_t caused_ns = 0;
  FOR_EACH (member, communicator->members)
    caused_ns += (*member)->caused_ns;
  if (caused_ns < communicator->matched.mean_ns / USUAL_DIFFERENCE)
    return;
  FOR_EACH (entry, communicator->members) {
    const struct participant *member = *entry;
    uint64_t usual_ns = (caused_ns - member->caused_ns) / (communicator->members.count - 1);
    uint64_t elsewhere_ns = waiter_of(waiters, member)->ns - member->waited_ns;
    if (member->caused_ns >= NOTICEABLE_NS && member->caused_ns / STANDS_OUT_TIMES > usual_ns)
      APPEND(*suspects, (struct suspect){communicator, member,
                                         (double)member->caused_ns - (double)elsewhere_ns});
  }
}

static int compare_suspects(const void *left, const void *right) {
  return COMPARE(((const struct suspect *)right)->blame_ns,
                 ((const struct suspect *)left)->blame_ns);
}

static struct suspects find_suspects(const struct collectives *collectives) {
  struct suspects suspects = {0};
  struct index waiters = {0};
  FOR_EACH (member, collectives->calls.participants.entries)
    waiter_of(&waiters, *member)->ns += ((const struct participant *)*member)->waited_ns;
  FOR_EACH (communicator, collectives->communicators.entries)
    if (((const struct communicator *)*communicator)->matched.count)
      add_suspects(&suspects, *communicator, &waiters);
  index_free(&waiters);
  SORT(suspects, compare_suspects);
  return suspects;
}

/* By the job's rank where it can, since that is the one that the user knows. */
static char *describe_suspect(const struct suspect *suspect) {
  const struct participant *member = suspect->member;
  const struct source *source = member->key.source;
  size_t in_process = 0;
  FOR_EACH (other, suspect->communicator->members)
    in_process += (*other)->key.source == source;
  uint64_t rank = source->rank == GTAP_UNKNOWN ? member->rank : source->rank;
  OWNED char *process = describe_process(source->process);
  OWNED char *device = describe_group(&(struct row_key){.device = member->key.device});
  if (in_process > 1 || rank == GTAP_UNKNOWN)
    return format_text("Device %s of %s on %s", or_unknown(device), process, source->host);
  return format_text("Rank %" PRIu64 " (process %" PRIu64 " on %s)", rank, source->process->key.pid,
                     source->host);
}

static void show_when(struct finding *finding, const struct suspect *suspect) {
  const struct participant *member = suspect->member;
  const struct matched *matched = &suspect->communicator->matched;
  uint64_t length = matched->leg_length;
  if (length == 1)
    SHOW(finding, "it came last in %s of %s collectives", as_count(member->last_in).text,
         as_count(matched->count).text);
  else
    SHOW(finding,
         "%s collectives were summed in parts of %s, and it was the latest in %s%% of those parts",
         as_count(matched->count).text, as_count(length).text,
         as_percent(member->last_in, matched->count).text);
  if (member->worst_ns <= member->caused_ns / 2 || matched->count <= length)
    return;
  uint64_t first = member->worst_leg * length + 1;
  if (length == 1)
    SHOW(finding, "%s of the wait was in collective %s alone", as_time(member->worst_ns).text,
         as_count(first).text);
  else
    SHOW(finding, "%s of the wait was in collectives %s to %s alone",
         as_time(member->worst_ns).text, as_count(first).text,
         as_count(MIN(first + length - 1, member->calls)).text);
}

static void explain(struct finding *finding, const struct suspects *suspects) {
  const struct suspect *worst = suspects->items;
  const struct communicator *communicator = worst->communicator;
  uint64_t others = communicator->ranks - 1;
  OWNED char *who = describe_suspect(worst);
  OWNED char *waiters = others == 1 ? format_text("the other rank")
                                    : format_text("the other %s ranks each", as_count(others).text);
  SAY(finding, "%s comes late to collectives: %s waited %s for it%s.", who, waiters,
      as_time(worst->member->caused_ns).text, others == 1 ? "" : " on average");
  show_when(finding, worst);
  if (worst->member->rank == GTAP_UNKNOWN)
    SHOW(finding, "in communicator 0x%" PRIx64, communicator->id);
  else
    SHOW(finding, "in communicator 0x%" PRIx64 ", where it is rank %" PRIu64 " of %" PRIu64,
         communicator->id, worst->member->rank, communicator->ranks);
  for (size_t at = 1; at < MIN(suspects->count, 1 + MOST_OTHERS_SHOWN); at++) {
    const struct suspect *suspect = &suspects->items[at];
    OWNED char *other = describe_suspect(suspect);
    SHOW(finding, "%s is late too, by %s in communicator 0x%" PRIx64, other,
         as_time(suspect->member->caused_ns).text, suspect->communicator->id);
  }
}

/* Against the time from the first command to the last, which totals have too. */
static bool is_worth_telling(const struct subject *subject, const struct participant *member) {
  struct interval active = subject->totals->processes[member->key.source->process->number].active;
  return active.start < active.end &&
         member->caused_ns >= (uint64_t)(active.end - active.start) / TELLING_PART_OF_RUN;
}

/* Returns the mean rank's waiting, if it is much and a different rank is late each time. */
static uint64_t explain_turns(const struct subject *subject, struct finding *finding) {
  const struct communicator *worst = NULL;
  uint64_t worst_ns = 0;
  FOR_EACH (entry, subject->analysis->collectives.communicators.entries) {
    const struct communicator *communicator = *entry;
    uint64_t waited_ns = 0;
    FOR_EACH (member, communicator->members)
      waited_ns += (*member)->waited_ns / communicator->members.count;
    if (waited_ns > MAX(worst_ns, NOTICEABLE_NS) &&
        waited_ns >= communicator->matched.mean_ns / MUCH_WAITING) {
      worst = communicator;
      worst_ns = waited_ns;
    }
  }
  if (!worst)
    return 0;
  SAY(finding,
      "The ranks come to collectives at different times, and each waited %s for the last. No one "
      "rank is mostly the last.",
      as_time(worst_ns).text);
  SHOW(finding, "waiting took %s%% of the time in the %s collectives of communicator 0x%" PRIx64,
       as_percent(worst_ns, worst->matched.mean_ns).text, as_count(worst->matched.count).text,
       worst->id);
  finding->remedy = "Make the ranks' time between collectives more even, as with batches of equal "
                    "size, data that is loaded ahead, or garbage collection at the same steps.";
  return worst_ns;
}

static bool is_collective_on(const struct operation *operation, const struct device *device) {
  return operation->key.action == ACTION_COMMUNICATION && operation->key.device == device;
}

/* Ranks meet in a collective, and those that come early spend the difference in its kernel. */
static void remove_waiting(const struct subject *subject, const struct device *device,
                           uint64_t most_ns) {
  uint64_t waited_ns = 0;
  uint64_t in_collectives_ns = 0;
  FOR_EACH (entry, subject->analysis->collectives.calls.participants.entries) {
    const struct participant *member = *entry;
    if (member->key.source->process == subject->process && member->key.device == device)
      waited_ns += member->waited_ns;
  }
  FOR_EACH_OPERATION (operation, subject->graph)
    if (is_collective_on(operation, device))
      in_collectives_ns += operation->device_ns;
  double left = 1 - (double)MIN(waited_ns, most_ns) / (double)MAX(in_collectives_ns, 1);
  FOR_EACH_OPERATION (operation, subject->graph)
    if (is_collective_on(operation, device))
      edit_of(subject->edit, operation)->device *= MAX(left, 0);
}

static void remove_all_waiting(const struct subject *subject, uint64_t most_ns) {
  struct map devices = {0};
  FOR_EACH_OPERATION (operation, subject->graph)
    if (operation->key.action == ACTION_COMMUNICATION)
      map_put(&devices, (uintptr_t)operation->key.device, (void *)operation->key.device);
  MAP_FOR_EACH (entry, &devices)
    remove_waiting(subject, entry->value, most_ns);
  map_free(&devices);
}

static void late_rank(const struct subject *subject, struct finding *finding) {
  struct suspects suspects = find_suspects(&subject->analysis->collectives);
  size_t kept = 0;
  FOR_EACH (suspect, suspects)
    if (is_worth_telling(subject, suspect->member))
      suspects.items[kept++] = *suspect;
  suspects.count = kept;
  if (kept) {
    finding->saving_ns = suspects.items[0].member->caused_ns;
    explain(finding, &suspects);
  } else {
    finding->saving_ns = explain_turns(subject, finding);
  }
  if (finding->message && subject->graph)
    remove_all_waiting(subject, finding->saving_ns);
  free(suspects.items);
}

/* A hole withholds the match of the communicators that it concerns. */
const struct detector late_rank_detectors[] = {
    {"late-rank", late_rank, ASKS_PROFILE | EDITS_GRAPH | IS_NEWS | IS_CAUSE, MISSING_OVERLAP,
     "Find what it does before each collective that takes the others less time, such as loading "
     "data or a larger share of the work. `gputap report --by process` compares their kernels and "
     "lines."},
    {0},
};
