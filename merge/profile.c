#include "merge/profile.h"

#include "merge/family.h"
#include "merge/life.h"
#include "merge/own_code.h"
#include "merge/read/inputs.h"
#include "merge/read/metadata.h"
#include "merge/read/snapshots.h"
#include "merge/run_shares.h"
#include "merge/sampled_threads.h"
#include "merge/stacks.h"
#include "merge/symbols/loading.h"
#include "merge/timeline.h"

static int compare_sources(const void *left, const void *right) {
  const struct source *a = *(struct source *const *)left;
  const struct source *b = *(struct source *const *)right;
  int by_time = COMPARE(a->began_ns, b->began_ns);
  return by_time ? by_time : memcmp(a->id, b->id, sizeof a->id);
}

static int compare_chunks(const void *left, const void *right) {
  return COMPARE(((const struct chunk *)left)->header.sequence,
                 ((const struct chunk *)right)->header.sequence);
}

static bool is_better_copy(struct reader *reader, struct chunk *copy, struct chunk *kept) {
  reader_load(reader, kept);
  size_t kept_length = reader->payload.count;
  reader_load(reader, copy);
  if (reader->payload.count != kept_length)
    return reader->payload.count > kept_length;
  return copy->header.committed != kept->header.committed
             ? copy->header.committed > kept->header.committed
             : copy->header.call_start > kept->header.call_start;
}

/* Where a source is there both whole and reduced, its chosen header says which form counts. */
static void drop_other_form(struct source *source) {
  bool reduced = source->header.flags & GTAP_HEADER_REDUCED;
  size_t kept = 0;
  FOR_EACH (chunk, source->chunks)
    if ((chunk->header.kind == GTAP_CHUNK_REDUCED) == reduced &&
        (!reduced || chunk->path == source->path))
      source->chunks.items[kept++] = *chunk;
  source->chunks.count = kept;
}

/* A chunk that is in several inputs counts once, in its fullest intact copy. */
static void drop_repeated_chunks(struct source *source, struct reader *reader) {
  drop_other_form(source);
  SORT(source->chunks, compare_chunks);
  snapshots_recount(source, reader);
  size_t kept = 0;
  FOR_EACH (chunk, source->chunks) {
    struct chunk *last = kept ? &source->chunks.items[kept - 1] : NULL;
    if (!last || last->header.sequence != chunk->header.sequence)
      source->chunks.items[kept++] = *chunk;
    else if (is_better_copy(reader, chunk, last))
      *last = *chunk;
  }
  source->chunks.count = kept;
}

static void join_process(struct profile *profile, struct source *source) {
  const struct gtap_header *header = &source->header;
  struct process_key key = {source->machine, header->pid_namespace, header->pid,
                            header->process_start,
                            source_has_note(source, GTAP_NOTE_WENT_ON, NULL) ? source->run : NULL};
  /* Without /proc, equal ids prove nothing: each file is then a process of its own. */
  if (!header->process_start)
    memcpy(&key.start, header->id, sizeof key.start);
  size_t known = profile->processes.entries.count;
  struct process *process = index_entry(&profile->processes, &key, sizeof key, sizeof *process);
  if (!process->latest)
    process->number = known;
  process->latest = source;
  process->has_devices |= source->devices.count != 0;
  FOR_EACH (other, process->sources)
    process->has_paired_runtimes |=
        source_runs_on(source, *other) || source_runs_on(*other, source);
  APPEND(process->sources, source);
  source->process = process;
}

static void begin(struct profile *profile, const struct strings *inputs) {
  *profile = (struct profile){0};
  api_describe_plain_records(profile->plain_records, &profile->strings, &profile->signatures);
  FOR_EACH (path, *inputs)
    strings_add(&profile->inputs, *path);
}

bool profile_list(struct profile *profile, const struct strings *inputs, const char *run) {
  begin(profile, inputs);
  return inputs_gather(profile, run);
}

static bool load(struct profile *profile) {
  timeline_date(profile->sources.items, profile->sources.count);
  SORT(profile->sources, compare_sources);
  timeline_align(profile);
  struct reader *reader = reader_create();
  FOR_EACH (source, profile->sources) {
    (*source)->number = (size_t)(source - profile->sources.items);
    drop_repeated_chunks(*source, reader);
    timeline_find_jumps(*source);
    metadata_load(profile, *source, reader);
    if (!(*source)->is_launcher)
      join_process(profile, *source);
  }
  symbols_load_chunks(profile, reader);
  reader_destroy(reader);
  find_lives(profile);
  family_link(profile);
  sampled_threads_link(profile);
  own_code_choose(profile, NULL);
  return !profile->error;
}

bool profile_open(struct profile *profile, const struct strings *inputs, const char *run) {
  return profile_list(profile, inputs, run) && load(profile);
}

bool profile_open_share(struct profile *profile, const struct profile *listed,
                        const struct run_share *share) {
  begin(profile, &listed->inputs);
  profile->input_bytes = listed->input_bytes;
  if (share->run)
    strings_add(&profile->runs, share->run);
  FOR_EACH (source, share->sources) {
    (*source)->profile = profile;
    APPEND(profile->sources, *source);
  }
  FOR_EACH (flaw, share->flaws)
    APPEND(profile->flaws, *flaw);
  FOR_EACH (marker, share->unwritten)
    APPEND(profile->unwritten, *marker);
  FOR_EACH (part, listed->parts)
    APPEND(profile->parts, *part);
  FOR_EACH (chunk, listed->symbol_chunks)
    APPEND(profile->symbol_chunks, *chunk);
  return load(profile);
}

static void free_source(struct source *source) {
  free(source->chunks.items);
  strings_free(&source->arguments);
  map_free_with_values(&source->kernels);
  free(source->modules.items);
  free(source->thread_names.items);
  map_free_with_values(&source->queues);
  map_free(&source->devices);
  map_free(&source->stacks);
  map_free(&source->counters);
  map_free(&source->sampled_threads);
  free(source->settings.items);
  free(source->notes.items);
  free(source->endings.items);
  free(source->survivors.items);
  diagnoses_free(&source->diagnoses);
}

void profile_close(struct profile *profile) {
  FOR_EACH (source, profile->source_index.entries)
    free_source(*source);
  FOR_EACH (process, profile->processes.entries)
    free(((struct process *)*process)->sources.items);
  stacks_free(profile);
  struct index *indexes[] = {&profile->source_index, &profile->machines, &profile->processes,
                             &profile->platforms,    &profile->devices,  &profile->counters,
                             &profile->code,         &profile->strings,  &profile->signatures};
  for (size_t at = 0; at < COUNT_OF(indexes); at++)
    index_free(indexes[at]);
  index_free(&profile->device_aliases);
  map_free(&profile->devices_by_key);
  index_free(&profile->sampled_processes);
  index_free(&profile->sampled_threads);
  map_free(&profile->demangled);
  api_free_shared(&profile->apis);
  free(profile->sources.items);
  free(profile->flaws.items);
  free(profile->unwritten.items);
  free(profile->parts.items);
  free(profile->symbol_chunks.items);
  strings_free(&profile->inputs);
  strings_free(&profile->files);
  strings_free(&profile->runs);
  strings_free(&profile->other_runs);
  free(profile->error);
}

const char *source_setting(const struct source *source, const char *name) {
  FOR_EACH (setting, source->settings)
    if (strcmp(setting->name, name) == 0)
      return setting->text;
  return NULL;
}

bool source_left_commands_out(const struct source *source) {
  return source->header.filtered_commands || source_has_note(source, GTAP_NOTE_SWITCHED_OFF, NULL);
}

bool source_filters_kernels(const struct source *source) {
  return source_setting(source, "kernels") || source_setting(source, "exclude-kernels");
}

bool source_has_note(const struct source *source, const char *topic, const char *text) {
  FOR_EACH (note, source->notes)
    if (strcmp(note->name, topic) == 0 && (!text || strcmp(note->text, text) == 0))
      return true;
  return false;
}

const char *profile_first_note(const struct profile *profile, const char *topic) {
  FOR_EACH (source, profile->sources)
    FOR_EACH (note, (*source)->notes)
      if (strcmp(note->name, topic) == 0)
        return note->text;
  return NULL;
}

bool source_runs_on(const struct source *upper, const struct source *lower) {
  return upper->runtime->runs_on && is_from(lower, upper->runtime->runs_on);
}

const struct device *source_queue_device(const struct source *source, uint64_t queue) {
  const struct queue *known = map_get(&source->queues, queue);
  return known ? known->device : NULL;
}

bool process_lacks_last_calls(const struct process *process) {
  return process_ended_abruptly(process) &&
         process->latest->header.flags & GTAP_HEADER_PLAIN_WRITES;
}

size_t profile_reduced_processes(const struct profile *profile) {
  size_t count = 0;
  FOR_EACH (process, profile->processes.entries)
    count += (((const struct process *)*process)->latest->header.flags & GTAP_HEADER_REDUCED) != 0;
  return count;
}

uint64_t source_lost_chunks(const struct source *source) {
  uint64_t damaged = 0;
  FOR_EACH (chunk, source->chunks)
    damaged += chunk->damaged;
  const struct gtap_header *header = &source->header;
  bool reduced = header->flags & GTAP_HEADER_REDUCED;
  uint64_t promised = reduced ? header->reduced_chunks : header->chunks;
  uint64_t accounted = source->chunks.count + (reduced ? 0 : header->overwritten_chunks);
  return header->chunks_lost_before_reducing + damaged + promised - MIN(accounted, promised);
}

bool is_all_from_windows(const struct profile *profile) {
  FOR_EACH (source, profile->sources)
    if (!is_from_windows(*source))
      return false;
  return true;
}
