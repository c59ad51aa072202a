#include "rcprof/files/capture.h"

#include "merge/code.h"
#include "rcprof/files/call_text.h"

enum object_kind { OBJECT_CONTEXT, OBJECT_QUEUE, OBJECT_KERNEL };

bool is_from(const struct source *source, const char *collector) {
  return source->collector && strcmp(source->collector, collector) == 0;
}

/* These strings are interned. */
static bool in_same_pass(const struct source *a, const struct source *b) {
  return a->run == b->run && source_setting(a, "counters") == source_setting(b, "counters") &&
         source_setting(a, "counter-pass") == source_setting(b, "counter-pass");
}

/* The oldest source of its pass. */
static const struct source *pass_of(const struct profile *profile, const struct source *source) {
  FOR_EACH (other, profile->sources)
    if (!(*other)->is_launcher && (!source || in_same_pass(*other, source)))
      return *other;
  return source;
}

static bool in_first_pass(const struct capture *capture, const struct source *source) {
  return in_same_pass(pass_of(capture->profile, NULL), source);
}

/* A handle can come back for a new object, and one thread's use can be read before another's
 * creation. */
static struct object *object_of(struct capture *capture, const struct call_event *call,
                                enum object_kind kind, uint64_t handle, bool created) {
  struct handle {
    const struct source *source;
    uint64_t kind;
    uint64_t value;
    struct object *object;
  } key = {call->origin.source, kind, handle, NULL};
  struct handle *known =
      index_entry(&capture->handles, &key, offsetof(struct handle, object), sizeof key);
  if (!known->object || (created && known->object->seen_created)) {
    known->object = NEW(struct object);
    *known->object = (struct object){handle, capture->object_counts[kind]++, false, NULL};
    APPEND(capture->objects, known->object);
  }
  known->object->seen_created |= created;
  return known->object;
}

static void note_creation(struct capture *capture, const struct call_event *call) {
  static const char *const kinds[] = {
      [OBJECT_CONTEXT] = "context", [OBJECT_QUEUE] = "queue", [OBJECT_KERNEL] = "kernel"};
  uint64_t handle = call_handle(call, "return");
  for (enum object_kind kind = 0; kind < COUNT_OF(kinds) && handle != GTAP_UNKNOWN; kind++) {
    if (strcmp(call->function->object, kinds[kind]) != 0)
      continue;
    struct object *object = object_of(capture, call, kind, handle, true);
    if (kind == OBJECT_QUEUE)
      object->context =
          object_of(capture, call, OBJECT_CONTEXT, call_handle(call, "context"), false);
  }
}

static struct enqueue *enqueue_at(struct capture *capture, struct enqueue_key key) {
  return index_entry(&capture->enqueues, &key, sizeof key, sizeof(struct enqueue));
}

static const struct enqueue *note_enqueue(struct capture *capture, const struct call_event *call,
                                          uint64_t index) {
  const struct origin *origin = &call->origin;
  struct enqueue *enqueue =
      enqueue_at(capture, (struct enqueue_key){origin->source, origin->thread, origin->start});
  enqueue->call_index = index;
  if (!is_from(origin->source, "opencl"))
    return enqueue;
  struct object *queue = object_of(capture, call, OBJECT_QUEUE, call_handle(call, "queue"), false);
  if (!queue->context)
    queue->context = object_of(capture, call, OBJECT_CONTEXT, GTAP_UNKNOWN, false);
  enqueue->queue = queue;
  uint64_t kernel = call_handle(call, "kernel");
  if (kernel != GTAP_UNKNOWN)
    enqueue->kernel = object_of(capture, call, OBJECT_KERNEL, kernel, false);
  return enqueue;
}

static bool is_traced(const struct capture *capture, const struct source *source) {
  return (capture->options->traces_opencl && is_from(source, "opencl")) ||
         (capture->options->traces_hsa && is_from(source, "hsa"));
}

static struct traced_thread *thread_of(struct capture *capture, struct thread_key key) {
  return index_entry(&capture->threads, &key, sizeof key, sizeof(struct traced_thread));
}

static bool repeats_a_poll(const struct traced_call *call, const struct traced_call *last) {
  return strcmp(call->name, "clGetEventInfo") == 0 && strcmp(call->text, last->text) == 0;
}

static void keep_call(struct capture *capture, struct traced_thread *thread,
                      struct traced_call call) {
  size_t count = thread->calls.count;
  if (count && capture->options->collapses_polls &&
      repeats_a_poll(&call, &thread->calls.items[count - 1])) {
    thread->calls.items[count - 1].repeats++;
    thread->calls.items[count - 1].end = call.end;
    free(call.text);
    return;
  }
  APPEND(thread->calls, call);
  capture->calls_kept++;
  capture->last_call_start = MAX(capture->last_call_start, call.start);
}

static void take_call(void *context, const struct call_event *call) {
  struct capture *capture = context;
  const struct origin *origin = &call->origin;
  if (!in_first_pass(capture, origin->source))
    return;
  struct traced_thread *thread =
      thread_of(capture, (struct thread_key){origin->source->collector, origin->thread});
  uint64_t traits = call->function->traits;
  bool traced = is_traced(capture, origin->source);
  bool kept = traced && capture->calls_kept < capture->options->most_calls;
  thread->calls_seen++;
  if (traits & GTAP_CREATES && call->function->object && !call->status)
    note_creation(capture, call);
  const struct enqueue *enqueue = traits & (kept ? GTAP_ENQUEUES : GTAP_LAUNCHES)
                                      ? note_enqueue(capture, call, thread->calls_seen)
                                      : NULL;
  capture->calls_left_out += traced && !kept;
  if (kept)
    keep_call(capture, thread,
              (struct traced_call){call->function->name, call_text(call), origin->start,
                                   origin->start + (int64_t)origin->duration, 1, enqueue});
}

static const char *symbol_of(struct capture *capture, const char *name) {
  const char **entry = index_entry(&capture->symbols, &name, sizeof name, 2 * sizeof name);
  if (!entry[1]) {
    const char *symbol = kernel_symbol(capture->profile, name);
    entry[1] = symbol ? symbol : name;
  }
  return entry[1];
}

static void take_command(void *context, const struct command_event *command) {
  struct capture *capture = context;
  bool past_the_calls =
      capture->calls_left_out && command->time.enqueued > capture->last_call_start;
  if (!command->kernel && (!is_traced(capture, command->source) || past_the_calls))
    return;
  struct work work = {*command, .name = command->kernel};
  work.enqueue = enqueue_at(
      capture, (struct enqueue_key){command->source, command->thread, command->time.enqueued});
  if (command->kernel && capture->options->mangled)
    work.name = symbol_of(capture, command->kernel);
  if (command->readings)
    FOR_EACH (reading, *command->readings)
      APPEND(work.readings, *reading);
  work.command.readings = NULL;
  APPEND(capture->works, work);
}

static void take_range(void *context, const struct range_event *range) {
  struct capture *capture = context;
  const struct origin *origin = &range->origin;
  if (!(range->nests || range->is_mark) || !in_first_pass(capture, origin->source))
    return;
  struct traced_thread *thread = thread_of(capture, (struct thread_key){NULL, origin->thread});
  const char *name = range->name.length ? intern_bytes(&capture->profile->strings,
                                                       range->name.bytes, range->name.length)
                                        : "unnamed";
  APPEND(thread->markers,
         (struct marker){name, origin->start, origin->start + (int64_t)origin->duration});
}

static int compare_works(const void *left, const void *right) {
  const struct command_event *a = left;
  const struct command_event *b = right;
  return a->time.enqueued != b->time.enqueued ? COMPARE(a->time.enqueued, b->time.enqueued)
                                              : COMPARE(a->id, b->id);
}

static int compare_calls(const void *left, const void *right) {
  return COMPARE(((const struct traced_call *)left)->start,
                 ((const struct traced_call *)right)->start);
}

static int compare_markers(const void *left, const void *right) {
  const struct marker *a = left;
  const struct marker *b = right;
  return a->start != b->start ? COMPARE(a->start, b->start) : COMPARE(b->end, a->end);
}

/* How many launches of this kernel its pass has had before. */
static uint64_t place_in_pass(struct index *counts, const struct capture *capture,
                              const struct command_event *command) {
  struct count {
    const struct source *pass;
    const char *kernel;
    uint64_t launches;
  } key = {pass_of(capture->profile, command->source), command->kernel, 0};
  struct count *count = index_entry(counts, &key, offsetof(struct count, launches), sizeof key);
  return count->launches++;
}

static void collate_passes(struct capture *capture) {
  struct index counts = {0};
  struct index firsts = {0};
  size_t kept = 0;
  FOR_EACH (work, capture->works) {
    struct first {
      const char *kernel;
      uint64_t place;
      struct work *work;
    } key = {work->command.kernel, place_in_pass(&counts, capture, &work->command), NULL};
    struct first *first = index_entry(&firsts, &key, offsetof(struct first, work), sizeof key);
    if (in_first_pass(capture, work->command.source)) {
      first->work = &capture->works.items[kept++];
      *first->work = *work;
      continue;
    }
    if (first->work)
      FOR_EACH (reading, work->readings)
        APPEND(first->work->readings, *reading);
    free(work->readings.items);
  }
  capture->works.count = kept;
  index_free(&counts);
  index_free(&firsts);
}

static bool is_wanted(struct capture *capture, const char *kernel) {
  FOR_EACH (name, capture->options->kernels)
    if (strcmp(*name, kernel) == 0 || strcmp(*name, symbol_of(capture, kernel)) == 0)
      return true;
  return !capture->options->kernels.count;
}

void capture_profile(struct capture *capture, struct profile *profile,
                     const struct capture_options *options) {
  *capture = (struct capture){.profile = profile, .options = options};
  walk_profile(profile, &(struct visitor){capture, .call = take_call, .command = take_command,
                                          .range = take_range});
  SORT(capture->works, compare_works);
  collate_passes(capture);
  FOR_EACH (work, capture->works) {
    enqueue_at(capture, work->enqueue->key)->command = &work->command;
    work->listed = work->name && capture->listed < options->most_kernels &&
                   is_wanted(capture, work->command.kernel);
    capture->listed += work->listed;
  }
  FOR_EACH (entry, capture->threads.entries) {
    struct traced_thread *thread = *entry;
    SORT(thread->calls, compare_calls);
    SORT(thread->markers, compare_markers);
  }
}

void capture_free(struct capture *capture) {
  FOR_EACH (entry, capture->threads.entries) {
    struct traced_thread *thread = *entry;
    FOR_EACH (call, thread->calls)
      free(call->text);
    free(thread->calls.items);
    free(thread->markers.items);
  }
  FOR_EACH (work, capture->works)
    free(work->readings.items);
  FOR_EACH (object, capture->objects)
    free(*object);
  free(capture->works.items);
  free(capture->objects.items);
  index_free(&capture->threads);
  index_free(&capture->enqueues);
  index_free(&capture->handles);
  index_free(&capture->symbols);
}
