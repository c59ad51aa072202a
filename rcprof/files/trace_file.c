/* The .atp file: each thread's calls, then their times, and the device's. */
#include "base/files.h"
#include "merge/stacks.h"
#include "rcprof/files/functions.h"
#include "rcprof/files/headers.h"
#include "rcprof/files/words.h"
#include "support/units.h"

#include <inttypes.h>

struct trace_file {
  FILE *out;
  const struct capture *capture;
  const struct rcprof_session *session;
  int64_t epoch; /* time 0 of the timeline, on the host's monotonic clock */
};

typedef void call_writer(const struct trace_file *trace, const struct traced_call *call);

/* Readers split at spaces, so a field that fills its width is still followed by one. */
static void write_field(const struct trace_file *trace, int width, const char *text) {
  fprintf(trace->out, "%-*s ", width - 1, text);
}

static void write_count(const struct trace_file *trace, int width, uint64_t count) {
  write_field(trace, width, as_plain(count).text);
}

static void write_time(const struct trace_file *trace, int64_t time) {
  write_count(trace, 21, (uint64_t)(trace->epoch + time));
}

static void write_interval(const struct trace_file *trace, const struct event *event) {
  write_time(trace, event->start);
  write_time(trace, event->end);
}

static void write_word(const struct trace_file *trace, int width, const char *text) {
  OWNED char *word = with_entities(text, " ,");
  write_field(trace, width, word);
}

static void write_handle(const struct trace_file *trace, const struct object *object) {
  OWNED char *handle = object && object->handle != GTAP_UNKNOWN
                           ? format_text("0x%" PRIx64, object->handle)
                           : format_text("NULL");
  write_field(trace, 25, handle);
}

static void write_sizes(const struct trace_file *trace, const uint64_t sizes[3]) {
  fputs(sizes[0] == GTAP_UNKNOWN ? "{NULL" : "{", trace->out);
  for (size_t at = 0; at < 3 && sizes[at] != GTAP_UNKNOWN; at++)
    fprintf(trace->out, "%s%" PRIu64, at ? "," : "", sizes[at]);
  fputc('}', trace->out);
}

static void write_call(const struct trace_file *trace, const struct traced_call *call) {
  fputs(call->text, trace->out);
  if (call->repeats > 1)
    fprintf(trace->out, " /*%" PRIu64 " consecutive calls*/", call->repeats);
  fputs(" )", trace->out);
}

static void write_opencl_command(const struct trace_file *trace, const struct command_type *type,
                                 const struct enqueue *enqueue) {
  const struct command *command = &enqueue->command->command;
  const struct event *event = &enqueue->command->event;
  OWNED char *type_name = format_text("CL_COMMAND_%s", type->name);
  OWNED char *device = device_word(command->device);
  write_count(trace, 8, type->number);
  write_field(trace, 40, type_name);
  int64_t queued =
      event->execution.since_queued < 0
          ? event->execution.enqueued
          : MAX(event->start - event->execution.since_queued, event->execution.enqueued);
  write_time(trace, queued);
  write_time(trace, event->execution.since_submitted < 0
                        ? queued
                        : MAX(event->start - event->execution.since_submitted, queued));
  write_interval(trace, event);
  write_count(trace, 10, enqueue->queue->number);
  write_handle(trace, enqueue->queue);
  write_count(trace, 10, enqueue->queue->context->number);
  write_handle(trace, enqueue->queue->context);
  write_field(trace, 30, strcmp(device, "CPU") == 0 ? "CPU_Device" : device);
  if (type->tail == TAIL_KERNEL) {
    write_handle(trace, enqueue->kernel);
    write_word(trace, 1, or_unknown(command->kernel));
    write_sizes(trace, command->shape.global);
    fputc(' ', trace->out);
    write_sizes(trace, command->shape.local);
  } else if (type->tail != TAIL_NONE && command->bytes != GTAP_UNKNOWN) {
    write_count(trace, 20, command->bytes);
  }
}

/* Readers allow for a command's fields to be missing, which they are unless it was timed. */
static void write_times(const struct trace_file *trace, const struct traced_call *call) {
  fprintf(trace->out, "%-5d", rcprof_function_number(call->name));
  write_field(trace, 45, call->name);
  write_time(trace, call->start);
  write_time(trace, call->end);
  const struct kept_command *kept = call->enqueue ? call->enqueue->command : NULL;
  if (!kept || kept->event.outcome != OUTCOME_TIMED)
    return;
  const struct command_type *type = command_type_of(call->name);
  if (type)
    write_opencl_command(trace, type, call->enqueue);
  else if (starts_with(call->name, "hsa_amd_memory_async_copy"))
    write_interval(trace, &kept->event);
}

static void write_call_site(const struct trace_file *trace, const struct traced_call *call) {
  const struct kept_command *kept = call->enqueue ? call->enqueue->command : NULL;
  const struct stack *stack = kept && kept->command.stack
                                  ? stack_resolve(trace->capture->profile, kept->command.stack)
                                  : NULL;
  fputs(call->name, trace->out);
  if (!stack || stack->own >= stack->frames.count)
    return;
  const struct frame *frame = &stack->frames.items[stack->own];
  if (!frame->function) {
    fprintf(trace->out, "\t0x%" PRIx64 "+0x0", frame->offset);
    return;
  }
  OWNED char *caller = with_entities(frame->function, " +");
  OWNED char *file = with_entities(frame->file ? frame->file : or_unknown(frame->library), " ");
  fprintf(trace->out, "\t%s\t%u\t%s", caller, frame->line, file);
}

static bool has_calls_of(const struct traced_thread *thread, const char *collector) {
  return thread->calls.count && strcmp(thread->key.collector, collector) == 0;
}

static void write_section(const struct trace_file *trace, const char *collector, const char *title,
                          call_writer *write) {
  fprintf(trace->out, "=====%s %s Output=====\n", strcmp(collector, "hsa") == 0 ? "hsa" : "ocl",
          title);
  FOR_EACH (entry, trace->capture->threads.entries) {
    const struct traced_thread *thread = *entry;
    if (!has_calls_of(thread, collector))
      continue;
    fprintf(trace->out, "%" PRIu64 "\n%zu\n", thread->key.id, thread->calls.count);
    FOR_EACH (call, thread->calls) {
      write(trace, call);
      fputc('\n', trace->out);
    }
  }
}

static bool is_packet(const struct trace_file *trace, const struct captured_command *work) {
  const struct command *command = &work->kept.command;
  if (!is_from(work->kept.event.source, "hsa") && command->match != MATCH_FOUND)
    return false;
  return work->name ? work->kept.event.outcome == OUTCOME_TIMED
                    : trace->session->every_packet && command->kind == GTAP_KIND_BARRIER;
}

/* The handles of kernel objects and agents are not recorded. */
static void write_packet(const struct trace_file *trace, const struct captured_command *work) {
  const struct command *command = &work->kept.command;
  OWNED char *device = device_word(command->device);
  if (work->name) {
    write_word(trace, 51, work->name);
    write_field(trace, 21, "0x0");
    write_interval(trace, &work->kept.event);
  }
  write_field(trace, 64, device);
  write_field(trace, 21, "NULL");
  write_count(trace, 21, command->queue);
  size_t gpu = device_number(trace->capture->profile, command->device) - 1;
  write_field(trace, 10, command->device ? as_plain(gpu).text : "-1");
  write_field(trace, 35,
              work->name ? "HSA_PACKET_TYPE_KERNEL_DISPATCH" : "HSA_PACKET_TYPE_BARRIER");
  write_count(trace, 21, work->kept.event.execution.id);
  fputc('{', trace->out);
  if (work->name) {
    fputs("workgroup_size=", trace->out);
    write_sizes(trace, command->shape.local);
    fputs(",grid_size=", trace->out);
    write_sizes(trace, command->shape.global);
  }
  fputs("}\n", trace->out);
}

static void write_packets(const struct trace_file *trace) {
  size_t count = 0;
  FOR_EACH (work, trace->capture->works)
    count += is_packet(trace, work);
  if (count)
    fprintf(trace->out, "=====hsa Kernel Timestamp Output=====\n%zu\n", count);
  FOR_EACH (work, trace->capture->works)
    if (is_packet(trace, work))
      write_packet(trace, work);
}

/* Writes a marker with those inside it, and returns the next. */
static const struct marker *write_marker(const struct trace_file *trace,
                                         const struct marker *marker, const struct marker *end) {
  write_field(trace, 20, "clBeginPerfMarker");
  write_word(trace, 50, marker->name);
  write_time(trace, marker->start);
  fputs("Default\n", trace->out);
  const struct marker *next = marker + 1;
  while (next < end && next->start < marker->end)
    next = write_marker(trace, next, end);
  write_field(trace, 20, "clEndPerfMarker");
  write_time(trace, marker->end);
  fputc('\n', trace->out);
  return next;
}

static void write_markers(const struct trace_file *trace) {
  const char *title = "=====Perfmarker Output=====\n";
  FOR_EACH (entry, trace->capture->threads.entries) {
    const struct traced_thread *thread = *entry;
    if (!thread->markers.count)
      continue;
    fprintf(trace->out, "%s%" PRIu64 "\n%zu\n", title, thread->key.id, 2 * thread->markers.count);
    title = "";
    const struct marker *end = thread->markers.items + thread->markers.count;
    for (const struct marker *marker = thread->markers.items; marker < end;)
      marker = write_marker(trace, marker, end);
  }
}

bool trace_has(const struct capture *capture, const char *collector) {
  FOR_EACH (thread, capture->threads.entries)
    if (has_calls_of(*thread, collector))
      return true;
  FOR_EACH (work, capture->works)
    if (capture->options->traces_hsa && strcmp(collector, "hsa") == 0 && work->name &&
        is_from(work->kept.event.source, "hsa"))
      return true;
  return false;
}

void write_trace_file(FILE *out, const struct capture *capture,
                      const struct rcprof_session *session) {
  static const char *const collectors[] = {"opencl", "hsa"};
  const struct profile *profile = capture->profile;
  struct trace_file trace = {
      out, capture, session,
      (int64_t)(profile->origin_wall_ns - profile->sources.items[0]->machine->wall_offset)};
  write_header(out, "", "TraceFileVersion", "3.2");
  write_version_header(out, "");
  write_program_headers(out, "", session);
  write_environment_headers(out, "", session);
  write_header(out, "", "UserTimer", "False");
  write_system_headers(out, "", session);
  if (trace_has(capture, "hsa"))
    write_list_header(out, "", "HSAExcludedAPIs", &session->excluded_calls);
  if (trace_has(capture, "opencl")) {
    write_list_header(out, "", "CLExcludedAPIs", &session->excluded_calls);
    write_device_headers(out, "", " = ", profile);
  }
  for (size_t at = 0; at < COUNT_OF(collectors); at++) {
    if (trace_has(capture, collectors[at])) {
      write_section(&trace, collectors[at], "API Trace", write_call);
      write_section(&trace, collectors[at], "Timestamp", write_times);
    }
  }
  if (trace_has(capture, "hsa"))
    write_packets(&trace);
  for (size_t at = 0; session->call_sites && at < COUNT_OF(collectors); at++)
    if (trace_has(capture, collectors[at]))
      write_section(&trace, collectors[at], "Stack Trace", write_call_site);
  write_markers(&trace);
}
