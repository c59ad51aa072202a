/* The .csv file: a row for each launch, with its counters. */
#include "rcprof/files/headers.h"
#include "rcprof/files/words.h"
#include "support/units.h"

#include <inttypes.h>
#include <math.h>

#define NOT_AVAILABLE "NA"

struct counter_layout {
  FILE *out;
  char separator;
  const char *api;
  bool is_opencl;
  bool has_time;
  ARRAY(const char *) counters; /* interned */
};

static void note_counter(struct counter_layout *layout, const char *name) {
  FOR_EACH (known, layout->counters)
    if (*known == name)
      return;
  APPEND(layout->counters, name);
}

static void choose_columns(struct counter_layout *layout, const struct capture *capture,
                           const struct rcprof_session *session) {
  bool has_hsa = false;
  FOR_EACH (work, capture->works) {
    if (!work->listed)
      continue;
    layout->is_opencl |= is_from(work->kept.event.source, "opencl");
    has_hsa |= is_from(work->kept.event.source, "hsa");
    FOR_EACH (reading, work->readings)
      note_counter(layout, reading->counter->name);
  }
  layout->api = layout->is_opencl ? "OpenCL" : has_hsa ? "HSA" : "CUDA";
  bool usual = (layout->is_opencl || session->always_time) && !session->single_pass;
  layout->has_time = !session->without_time && (usual || !layout->counters.count);
}

static void write_headers(const struct counter_layout *layout, const struct capture *capture,
                          const struct rcprof_session *session) {
  FILE *out = layout->out;
  write_header(out, "#", "ProfileFileVersion", RCPROF_VERSION);
  write_version_header(out, "#");
  write_header(out, "#", "API", layout->api);
  write_program_headers(out, "#", session);
  write_environment_headers(out, "#", session);
  if (layout->is_opencl)
    write_device_headers(out, "#", "=", capture->profile);
  write_system_headers(out, "#", session);
  fprintf(out, "#ListSeparator=%c\n", layout->separator);
  if (layout->is_opencl)
    write_header(out, "#", "ForceSinglePass", session->single_pass ? "True" : "False");
  if (layout->is_opencl && capture->options->kernels.count)
    write_list_header(out, "#", "KernelsProfiled", &capture->options->kernels);
  if (capture->options->most_kernels != DEFAULT_MOST_KERNELS)
    write_header(out, "#", "MaxNumberOfKernelsToProfile",
                 as_plain(capture->options->most_kernels).text);
}

PRINTF_LIKE(2)
static void write_cell(const struct counter_layout *layout, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(layout->out, "%c ", layout->separator);
  vfprintf(layout->out, format, arguments);
  va_end(arguments);
}

static void write_titles(const struct counter_layout *layout) {
  const char *const titles[] = {"ExecutionOrder",
                                "ThreadID",
                                layout->is_opencl ? "CallIndex" : NULL,
                                "GlobalWorkSize",
                                "WorkGroupSize",
                                layout->has_time ? "Time" : NULL,
                                "LocalMemSize",
                                "VGPRs",
                                "SGPRs",
                                layout->is_opencl ? "ScratchRegs" : NULL};
  fputs("Method", layout->out);
  for (size_t at = 0; at < COUNT_OF(titles); at++)
    if (titles[at])
      write_cell(layout, "%s", titles[at]);
  FOR_EACH (counter, layout->counters) {
    OWNED char *title = as_cell(*counter, layout->separator);
    write_cell(layout, "%s", title);
  }
  fputc('\n', layout->out);
}

static void write_number(const struct counter_layout *layout, uint64_t number) {
  write_cell(layout, "%s", number == GTAP_UNKNOWN ? NOT_AVAILABLE : as_plain(number).text);
}

static void write_sizes(const struct counter_layout *layout, const uint64_t sizes[3], int width) {
  if (sizes[0] == GTAP_UNKNOWN)
    write_cell(layout, "NULL");
  else
    write_cell(layout, "{%*" PRIu64 " %*" PRIu64 " %*" PRIu64 "}", width, sizes[0], width,
               sizes[1] == GTAP_UNKNOWN ? 1 : sizes[1], width,
               sizes[2] == GTAP_UNKNOWN ? 1 : sizes[2]);
}

static void write_reading(const struct counter_layout *layout, const struct captured_command *work,
                          const char *name) {
  FOR_EACH (reading, work->readings) {
    if (reading->counter->name == name && isfinite(reading->value)) {
      write_cell(layout, "%12.2f", reading->value);
      return;
    }
  }
  write_cell(layout, NOT_AVAILABLE);
}

static void write_row(const struct counter_layout *layout, const struct captured_command *work,
                      size_t order) {
  enum { REGISTER_BYTES = 4 };
  const struct command *command = &work->kept.command;
  uint64_t scratch = command->resources.scratch_bytes;
  write_number(layout, order);
  write_number(layout, work->kept.event.thread);
  if (layout->is_opencl)
    write_number(layout, work->enqueue->call_index ? work->enqueue->call_index : GTAP_UNKNOWN);
  write_sizes(layout, command->shape.global, 7);
  write_sizes(layout, command->shape.local, 5);
  if (layout->has_time && work->kept.event.outcome == OUTCOME_TIMED)
    write_cell(layout, "%15.5f", (double)event_ns(&work->kept.event) / NS_PER_MS);
  else if (layout->has_time)
    write_cell(layout, NOT_AVAILABLE);
  write_number(layout, command->resources.shared_bytes);
  write_number(layout, command->resources.registers);
  write_number(layout, command->resources.scalar_registers);
  if (layout->is_opencl)
    write_number(layout, scratch == GTAP_UNKNOWN ? scratch
                                                 : (scratch + REGISTER_BYTES - 1) / REGISTER_BYTES);
  FOR_EACH (counter, layout->counters)
    write_reading(layout, work, *counter);
  fputc('\n', layout->out);
}

void write_counter_file(FILE *out, const struct capture *capture,
                        const struct rcprof_session *session) {
  struct counter_layout layout = {out, .separator = session->separator};
  choose_columns(&layout, capture, session);
  write_headers(&layout, capture, session);
  write_titles(&layout);
  size_t order = 0;
  FOR_EACH (work, capture->works) {
    if (!work->listed)
      continue;
    OWNED char *label = method_label(capture, work);
    OWNED char *method = as_cell(label, layout.separator);
    fputs(method, out);
    write_row(&layout, work, ++order);
  }
  free(layout.counters.items);
}
