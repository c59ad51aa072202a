#include "merge/read/restarts.h"

#include "merge/timeline.h"

/* The sources with one id. */
struct job_files {
  const char *id;
  struct source_list sources;
  bool spans_boots;
};

struct rank {
  uint64_t rank;
  struct life_of_rank *latest;
  size_t lives;
  size_t run; /* the latest that it is in; 0 before the first */
};

/* From a rank's start to the last that was heard of it. */
struct life_of_rank {
  struct rank *rank;
  uint64_t start;
  uint64_t end;
  size_t count; /* 1 for the rank's first life */
  size_t run;   /* counted from 1 */
  struct life_of_rank *previous;
};

struct lives {
  ARRAY(struct life_of_rank *) in_order;
  struct index ranks;
  struct map by_key;
};

/* One boot's monotonic clock is safe from steps of the wall clock. */
static uint64_t start_of(const struct job_files *job, const struct source *source) {
  return job->spans_boots ? source->header.base_wall_ns : since_boot_ns(&source->header);
}

static int compare_wall_starts(const void *left, const void *right) {
  return COMPARE((*(struct source *const *)left)->header.base_wall_ns,
                 (*(struct source *const *)right)->header.base_wall_ns);
}

static int compare_monotonic_starts(const void *left, const void *right) {
  return COMPARE(since_boot_ns(&(*(struct source *const *)left)->header),
                 since_boot_ns(&(*(struct source *const *)right)->header));
}

static uint64_t end_of(const struct job_files *job, const struct source *source) {
  uint64_t last = MAX(source->header.base_ticks, source->header.closed_ticks);
  FOR_EACH (chunk, source->chunks)
    last = MAX(last, chunk->header.latest);
  return start_of(job, source) + timeline_duration(source, last - source->header.base_ticks);
}

/* A process that cannot be traced to its rank's first has a key of its own. It still belongs to
 * the life during which it starts. */
static struct life_of_rank *life_at(struct lives *lives, uint64_t number, uint64_t start) {
  struct rank *rank = index_entry(&lives->ranks, &number, sizeof number, sizeof *rank);
  if (rank->latest && start < rank->latest->end)
    return rank->latest;
  struct life_of_rank *life = NEW(struct life_of_rank);
  *life = (struct life_of_rank){rank, start, start, ++rank->lives, .previous = rank->latest};
  APPEND(lives->in_order, life);
  return rank->latest = life;
}

struct last_heard {
  uint64_t key;
  uint64_t time;
};

static struct last_heard *last_heard_of(struct index *keys, const struct source *source) {
  const uint64_t *key = &source->header.rank_key;
  return index_entry(keys, key, sizeof *key, sizeof(struct last_heard));
}

static void find_lives(const struct job_files *job, struct lives *lives) {
  struct index keys = {0};
  FOR_EACH (source, job->sources) {
    struct last_heard *last = last_heard_of(&keys, *source);
    uint64_t end = end_of(job, *source);
    last->time = MAX(last->time, end);
  }
  FOR_EACH (source, job->sources) {
    const struct last_heard *last = last_heard_of(&keys, *source);
    if (map_get(&lives->by_key, last->key))
      continue;
    struct life_of_rank *life = life_at(lives, (*source)->header.rank, start_of(job, *source));
    life->end = MAX(life->end, last->time);
    must(map_put(&lives->by_key, last->key, life) ? life : NULL);
  }
  index_free(&keys);
}

/* Where every rank started equally often, the order within each rank is enough. That holds however
 * far the hosts' clocks, or the ranks, are apart. */
static bool number_by_count(struct lives *lives) {
  FOR_EACH (rank, lives->ranks.entries)
    if (((const struct rank *)*rank)->lives * lives->ranks.entries.count != lives->in_order.count)
      return false;
  FOR_EACH (life, lives->in_order)
    (*life)->run = (*life)->count;
  return true;
}

/* A rank that the earlier job lacks may be the first of the later one to start. It is known by
 * starting after the restarted rank had ended, and by being alive when that started again. */
static void take_early_starters(struct lives *lives, size_t first) {
  const struct life_of_rank *restart = lives->in_order.items[first];
  for (size_t at = first; at-- > 0;) {
    struct life_of_rank *life = lives->in_order.items[at];
    if (life->run + 1 != restart->run || life->start <= restart->previous->end ||
        life->end <= restart->start)
      return;
    life->run = life->rank->run = restart->run;
  }
}

static void number_by_time(struct lives *lives) {
  size_t run = 1;
  for (size_t at = 0; at < lives->in_order.count; at++) {
    struct life_of_rank *life = lives->in_order.items[at];
    bool begins_run = life->rank->run == run;
    life->run = life->rank->run = run += begins_run;
    if (begins_run)
      take_early_starters(lives, at);
  }
}

const char *restarts_run_name(struct profile *profile, const char *id, size_t number) {
  OWNED char *name = number > 1 ? format_text("%s+%zu", id, number) : NULL;
  return intern(&profile->strings, name ? name : id);
}

static void split_job(struct profile *profile, struct job_files *job) {
  struct lives lives = {0};
  SORT(job->sources, job->spans_boots ? compare_wall_starts : compare_monotonic_starts);
  find_lives(job, &lives);
  if (!number_by_count(&lives))
    number_by_time(&lives);
  FOR_EACH (source, job->sources) {
    const struct life_of_rank *life = map_get(&lives.by_key, (*source)->header.rank_key);
    (*source)->run = restarts_run_name(profile, job->id, life->run);
  }
  FOR_EACH (life, lives.in_order)
    free(*life);
  free(lives.in_order.items);
  index_free(&lives.ranks);
  map_free(&lives.by_key);
}

void restarts_split_runs(struct profile *profile) {
  struct index jobs = {0};
  FOR_EACH (entry, profile->source_index.entries) {
    struct source *source = *entry;
    if (!source->header.rank_key)
      continue;
    struct job_files *job = index_entry(&jobs, &source->run, sizeof source->run, sizeof *job);
    APPEND(job->sources, source);
    job->spans_boots |= !is_same_boot(&job->sources.items[0]->header, &source->header);
  }
  FOR_EACH (entry, jobs.entries) {
    struct job_files *job = *entry;
    split_job(profile, job);
    free(job->sources.items);
  }
  index_free(&jobs);
}
