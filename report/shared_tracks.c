#include "report/shared_tracks.h"

#include "merge/stream/walk.h"
#include "merge/timeline.h"

/* A user is short-lived if its process's events span over so many times as long as its own do. */
enum { MOST_WITHOUT_SHARING = 64, SHORT_LIVED_ONE_IN = 4 };

/* Users that may share a track. */
struct track_pool {
  struct track_pool_key {
    const struct process *process;
    const struct source *source; /* NULL for threads, which collectors have in common */
    const struct device *device;
  } key;
  ARRAY(struct shared_track *) tracks;
  ARRAY(struct shared_track *) vacant;
};

/* A thread or a queue. */
struct track_user {
  struct track_pool *pool;
  struct interval lifetime;
  struct shared_track *track;
};

struct survey {
  struct shared_tracks *plan;
  struct process_survey {
    bool has_many_threads;
    bool has_many_queues;
    struct interval lifetime;
  } * processes;
};

static uint64_t thread_key(const struct event *event) {
  return map_hash(event->thread, (const void *)&event->source->process, sizeof(void *));
}

static uint64_t queue_key(const struct event *command) {
  return map_hash(command->command->queue, (const void *)&command->source, sizeof(void *));
}

static void note_use(struct shared_tracks *plan, uint64_t key, struct track_pool_key pool,
                     struct interval lifetime) {
  struct track_user *user = map_get(&plan->users, key);
  if (user) {
    user->lifetime = interval_joined(user->lifetime, lifetime);
    return;
  }
  user = NEW(struct track_user);
  user->pool = index_entry(&plan->pools, &pool, sizeof pool, sizeof *user->pool);
  user->lifetime = lifetime;
  APPEND(plan->all, user);
  must(map_put(&plan->users, key, user) ? user : NULL);
}

static void take_event(void *state, const struct event *event) {
  struct survey *survey = state;
  const struct source *source = event->source;
  struct process_survey *process = &survey->processes[source->process->number];
  struct interval lifetime = {event->start, event->end};
  if (event->kind == EVENT_LAUNCH)
    lifetime.start = lifetime.end = event->execution.enqueued;
  process->lifetime = interval_joined(process->lifetime, lifetime);

  bool is_of_queue = event->kind == EVENT_COMMAND;
  if (is_of_queue && process->has_many_queues)
    note_use(survey->plan, queue_key(event),
             (struct track_pool_key){source->process, source, event->command->device}, lifetime);
  if (!is_of_queue && process->has_many_threads)
    note_use(survey->plan, thread_key(event), (struct track_pool_key){.process = source->process},
             lifetime);
}

static uint64_t length_of(struct interval lifetime) {
  return (uint64_t)lifetime.end - (uint64_t)lifetime.start;
}

static bool is_short_lived(const struct survey *survey, const struct track_user *user) {
  struct interval whole = survey->processes[user->pool->key.process->number].lifetime;
  return length_of(user->lifetime) < length_of(whole) / SHORT_LIVED_ONE_IN;
}

static int compare_starts(const void *left, const void *right) {
  const struct track_user *a = *(struct track_user *const *)left;
  const struct track_user *b = *(struct track_user *const *)right;
  return COMPARE(a->lifetime.start, b->lifetime.start);
}

static int compare_ends(const void *left, const void *right) {
  const struct track_user *a = *(struct track_user *const *)left;
  const struct track_user *b = *(struct track_user *const *)right;
  return COMPARE(a->lifetime.end, b->lifetime.end);
}

static struct shared_track *take_track(struct track_pool *pool) {
  if (pool->vacant.count)
    return pool->vacant.items[--pool->vacant.count];
  struct shared_track *track = NEW(struct shared_track);
  *track = (struct shared_track){pool->key.device, pool->tracks.count + 1};
  APPEND(pool->tracks, track);
  return track;
}

/* Makes only as many tracks as there are short-lived users at one time. */
static void assign_tracks(const struct survey *survey) {
  ARRAY(struct track_user *) by_start = {0}, by_end = {0};
  FOR_EACH (user, survey->plan->all)
    if (is_short_lived(survey, *user)) {
      APPEND(by_start, *user);
      APPEND(by_end, *user);
    }
  SORT(by_start, compare_starts);
  SORT(by_end, compare_ends);
  struct track_user **ended = by_end.items;
  FOR_EACH (user, by_start) {
    for (; (*ended)->lifetime.end < (*user)->lifetime.start; ended++)
      APPEND((*ended)->pool->vacant, (*ended)->track);
    (*user)->track = take_track((*user)->pool);
  }
  free((void *)by_start.items);
  free((void *)by_end.items);
}

/* Returns whether any process has many threads or queues. */
static bool begin_survey(struct survey *survey, const struct profile *profile) {
  bool is_needed = false;
  survey->processes = must(calloc(profile->processes.entries.count + 1, sizeof *survey->processes));
  FOR_EACH (entry, profile->sources) {
    const struct source *source = *entry;
    if (!source->process)
      continue;
    struct process_survey *process = &survey->processes[source->process->number];
    process->lifetime = NO_INTERVAL;
    process->has_many_threads |= source->header.threads > MOST_WITHOUT_SHARING;
    process->has_many_queues |= source->queues.count > MOST_WITHOUT_SHARING;
    is_needed |= process->has_many_threads || process->has_many_queues;
  }
  return is_needed;
}

void shared_tracks_plan(struct shared_tracks *plan, struct profile *profile,
                        const struct query *query) {
  *plan = (struct shared_tracks){0};
  struct survey survey = {.plan = plan};
  if (begin_survey(&survey, profile)) {
    walk_once(profile, query,
              (struct pass){.state = &survey,
                            .take = {[EVENT_RANGE] = take_event,
                                     [EVENT_OPEN_CALL] = take_event,
                                     [EVENT_CALL] = take_event,
                                     [EVENT_BUILD] = take_event,
                                     [EVENT_LAUNCH] = take_event,
                                     [EVENT_COMMAND] = take_event},
                            .calls = CALLS_WITHOUT_ARGUMENTS,
                            .selected_only = true});
    assign_tracks(&survey);
  }
  free(survey.processes);
}

static const struct shared_track *track_of(const struct shared_tracks *plan, uint64_t key) {
  const struct track_user *user = map_get(&plan->users, key);
  return user ? user->track : NULL;
}

const struct shared_track *shared_track_of_thread(const struct shared_tracks *plan,
                                                  const struct event *event) {
  return plan->all.count ? track_of(plan, thread_key(event)) : NULL;
}

const struct shared_track *shared_track_of_queue(const struct shared_tracks *plan,
                                                 const struct event *command) {
  return plan->all.count ? track_of(plan, queue_key(command)) : NULL;
}

void shared_tracks_free(struct shared_tracks *plan) {
  FOR_EACH (entry, plan->pools.entries) {
    struct track_pool *pool = *entry;
    FOR_EACH (track, pool->tracks)
      free(*track);
    free((void *)pool->tracks.items);
    free((void *)pool->vacant.items);
  }
  index_free(&plan->pools);
  FOR_EACH (user, plan->all)
    free(*user);
  free((void *)plan->all.items);
  map_free(&plan->users);
}
