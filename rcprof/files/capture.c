#include "rcprof/files/capture.h"

#include "merge/code.h"
#include "rcprof/files/call_text.h"
#include "rcprof/files/words.h"

enum object_kind { OBJECT_CONTEXT, OBJECT_QUEUE, OBJECT_KERNEL };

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

/* A handle can come back for a new object, and its creation may not have been recorded. */
static struct object *object_of(struct capture *capture, const struct event *call,
                                enum object_kind kind, uint64_t handle, bool created) {
  struct known_handle {
    const struct source *source;
    uint64_t kind;
    uint64_t value;
    struct object *object;
  } key = {call->source, kind, handle, NULL};
  struct known_handle *known =
      index_entry(&capture->handles, &key, offsetof(struct known_handle, object), sizeof key);
  if (!known->object || (created && known->object->seen_created)) {
    known->object = NEW(struct object);
    *known->object = (struct object){handle, capture->object_counts[kind]++, false, NULL};
    APPEND(capture->objects, known->object);
  }
  known->object->seen_created |= created;
  return known->object;
}

static void note_creation(struct capture *capture, const struct event *call) {
  static const char *const kinds[] = {
      [OBJECT_CONTEXT] = "context", [OBJECT_QUEUE] = "queue", [OBJECT_KERNEL] = "kernel"};
  uint64_t handle = call_handle(call, "return");
  for (enum object_kind kind = 0; kind < COUNT_OF(kinds) && handle != GTAP_UNKNOWN; kind++) {
    if (strcmp(call->call.function->object, kinds[kind]) != 0)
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

static const struct enqueue *note_enqueue(struct capture *capture, const struct event *call,
                                          uint64_t index) {
  struct enqueue *enqueue =
      enqueue_at(capture, (struct enqueue_key){call->source, call->thread, call->start});
  enqueue->call_index = index;
  if (!is_from(call->source, "opencl"))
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
    /* Readers take the length for time in the function, so the time in between is left out. */
    thread->calls.items[count - 1].end += call.end - call.start;
    free(call.text);
    return;
  }
  APPEND(thread->calls, call);
  capture->calls_kept++;
  capture->last_call_start = MAX(capture->last_call_start, call.start);
}

static void take_call(void *context, const struct event *call) {
  struct capture *capture = context;
  if (!in_first_pass(capture, call->source))
    return;
  struct traced_thread *thread =
      thread_of(capture, (struct thread_key){call->source->collector, call->thread});
  uint64_t traits = call->call.function->traits;
  bool traced = is_traced(capture, call->source);
  bool kept = traced && capture->calls_kept < capture->options->most_calls;
  thread->calls_seen++;
  if (traits & GTAP_CREATES && call->call.function->object && !call->call.status)
    note_creation(capture, call);
  const struct enqueue *enqueue = traits & (kept ? GTAP_ENQUEUES : GTAP_LAUNCHES)
                                      ? note_enqueue(capture, call, thread->calls_seen)
                                      : NULL;
  capture->calls_left_out += traced && !kept;
  if (kept)
    keep_call(capture, thread,
              (struct traced_call){call->call.function->name, call_text(call), call->start,
                                   call->end, 1, enqueue});
}

static const char *symbol_of(struct capture *capture, const char *name) {
  const char **entry = index_entry(&capture->symbols, &name, sizeof name, 2 * sizeof name);
  if (!entry[1]) {
    const char *symbol = kernel_symbol(capture->profile, name);
    entry[1] = symbol ? symbol : name;
  }
  return entry[1];
}

static void take_command(void *context, const struct event *event) {
  struct capture *capture = context;
  const struct command *command = event->command;
  int64_t enqueued = event->execution.enqueued;
  bool past_the_calls = capture->calls_left_out && enqueued > capture->last_call_start;
  if (!command->kernel && (!is_traced(capture, event->source) || past_the_calls))
    return;
  struct captured_command work = {keep_command(event), .name = command->kernel};
  work.enqueue = enqueue_at(capture, (struct enqueue_key){event->source, event->thread, enqueued});
  if (command->kernel && capture->options->mangled)
    work.name = symbol_of(capture, command->kernel);
  for (size_t at = 0; at < command->reading_count; at++)
    APPEND(work.readings, command_readings(command)[at]);
  APPEND(capture->works, work);
}

static void take_range(void *context, const struct event *range) {
  struct capture *capture = context;
  if (range->range.kind == GTAP_RANGE_FREE || !in_first_pass(capture, range->source))
    return;
  struct traced_thread *thread = thread_of(capture, (struct thread_key){NULL, range->thread});
  const char *name = event_text(range, 0);
  name = name && *name ? intern(&capture->profile->strings, name) : "unnamed";
  APPEND(thread->markers, (struct marker){name, range->start, range->end});
}

static int compare_enqueues(const void *left, const void *right) {
  const struct event *a = &((const struct captured_command *)left)->kept.event;
  const struct event *b = &((const struct captured_command *)right)->kept.event;
  return a->execution.enqueued != b->execution.enqueued
             ? COMPARE(a->execution.enqueued, b->execution.enqueued)
             : COMPARE(a->execution.id, b->execution.id);
}

/* How many launches of this kernel its pass has had before. */
static uint64_t place_in_pass(struct index *counts, const struct capture *capture,
                              const struct kept_command *kept) {
  struct launch_count {
    const struct source *pass;
    const char *kernel;
    uint64_t launches;
  } key = {pass_of(capture->profile, kept->event.source), kept->command.kernel, 0};
  struct launch_count *count =
      index_entry(counts, &key, offsetof(struct launch_count, launches), sizeof key);
  return count->launches++;
}

static void collate_passes(struct capture *capture) {
  struct index counts = {0};
  struct index firsts = {0};
  size_t kept = 0;
  FOR_EACH (work, capture->works) {
    struct first_launch {
      const char *kernel;
      uint64_t place;
      struct captured_command *work;
    } key = {work->kept.command.kernel, place_in_pass(&counts, capture, &work->kept), NULL};
    struct first_launch *first =
        index_entry(&firsts, &key, offsetof(struct first_launch, work), sizeof key);
    if (in_first_pass(capture, work->kept.event.source)) {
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
  walk_once(profile, &QUERY_ALL,
            (struct pass){.state = capture,
                          .take = {[EVENT_RANGE] = take_range,
                                   [EVENT_CALL] = take_call,
                                   [EVENT_COMMAND] = take_command}});
  SORT(capture->works, compare_enqueues);
  collate_passes(capture);
  FOR_EACH (work, capture->works) {
    enqueue_at(capture, work->enqueue->key)->command = &work->kept;
    work->listed = work->name && capture->listed < options->most_kernels &&
                   is_wanted(capture, work->kept.command.kernel);
    capture->listed += work->listed;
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

char *method_label(const struct capture *capture, const struct captured_command *work) {
  const struct device *device = work->kept.command.device;
  bool is_opencl = is_from(work->kept.event.source, "opencl");
  OWNED char *word =
      is_opencl ? numbered_device_word(capture->profile, device) : device_word(device);
  if (!is_opencl)
    return format_text("%s_%s", work->name, word);
  const struct object *kernel = work->enqueue->kernel;
  return format_text("%s__k%zu_%s", work->name, kernel ? kernel->number + 1 : 0, word);
}
