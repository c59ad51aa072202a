#include "rcprof/outputs.h"

#include "base/files.h"
#include "base/os/paths.h"
#include "rcprof/files/words.h"
#include "rcprof/other_data.h"
#include "rcprof/pages.h"
#include "report/disassembly.h"
#include "report/output/inputs.h"
#include "report/output/output.h"

#include <inttypes.h>

enum { LONGEST_LABEL = 200 };

/* Scripts look for these two lines. */
static void announce(const char *path, bool written) {
  OWNED char *shown = printable(path);
  printf(written ? "Session output path: %s\n" : "Failed to generate profile result %s.\n", shown);
  fflush(stdout);
}

/* `-o data` does not name data.csv, which may be anything. */
static bool may_replace(const struct rcprof_request *request, const char *path) {
  const char *named = flag_value(request->invocation, "outputfile");
  return (named && strcmp(base_name(named), base_name(path)) == 0) ||
         !holds_other_data(path, "ProfilerVersion=");
}

static bool write_file(const char *base, const char *ending, rcprof_writer *write,
                       const struct capture *capture, const struct rcprof_request *request) {
  OWNED char *path = format_text("%s%s", base, ending);
  struct output output;
  bool written = false;
  if (!write && os_exists(path)) {
    say("%s is left as it was, and is not from this run", path);
  } else if (write && may_replace(request, path) && output_open(&output, path, false)) {
    write(output.stream, capture, &request->session);
    written = output_commit(&output);
  }
  announce(path, written);
  return written || !write;
}

static bool write_pass_file(const struct rcprof_request *request, char *directory, size_t pass) {
  struct profile profile;
  struct capture capture = {0};
  if (profile_open(&profile, &(struct strings){&directory, 1, 1}, "all"))
    capture_profile(&capture, &profile, &request->options);
  OWNED char *ending = format_text("_pass%zu.csv", pass);
  bool written = write_file(request->base, ending, capture.listed ? write_counter_file : NULL,
                            &capture, request);
  capture_free(&capture);
  profile_close(&profile);
  return written;
}

static void mention_missing_occupancy(const struct capture *capture) {
  const char *last = NULL;
  struct index said = {0};
  FOR_EACH (work, capture->works) {
    const char *why = work->listed ? occupancy_missing(work) : NULL;
    size_t before = said.entries.count;
    if (why && why != last)
      intern(&said, last = why);
    if (said.entries.count > before)
      say("the occupancy of %s is unknown, and reads -1: %s", work->name, why);
  }
  index_free(&said);
}

static void mention_limits(const struct rcprof_request *request, const struct capture *capture) {
  bool lists_launches = request->wants_counters || request->wants_occupancy;
  if (capture->calls_left_out)
    say("%" PRIu64 " calls are past --maxapicalls, and not in the trace", capture->calls_left_out);
  if (lists_launches && capture->listed == request->options.most_kernels)
    say("--maxkernels was reached, so any later launch is left out");
  else if (lists_launches && !capture->listed && capture->works.count &&
           request->options.kernels.count)
    say("no kernel of --kernellistfile ran; write names whole, as `gputap report` shows them");
}

static char *load_code(struct profile *profile, const char *kernel, enum gtap_code_kind kind,
                       size_t *length) {
  const char *symbol = kernel_symbol(profile, kernel);
  FOR_EACH (entry, profile->code.entries) {
    struct code *code = *entry;
    if (symbol && code->kind == kind && code_has_kernel(profile, code, symbol)) {
      *length = code->length;
      return code_load(code);
    }
  }
  return NULL;
}

static bool write_code_of(const struct rcprof_request *request, struct profile *profile,
                          const char *kernel, const char *stem) {
  static const struct {
    unsigned flag;
    const char *ending;
    enum gtap_code_kind kind;
  } kinds[] = {{KERNEL_SOURCE, "cl", GTAP_CODE_SOURCE},
               {KERNEL_IL, "il", GTAP_CODE_IL},
               {KERNEL_ISA, "isa", GTAP_CODE_BINARY}};
  bool written = true;
  for (size_t at = 0; at < COUNT_OF(kinds); at++) {
    if (!(request->kernel_files & (kinds[at].flag | KERNEL_ALL)))
      continue;
    size_t length = 0;
    bool is_listing = kinds[at].flag == KERNEL_ISA;
    OWNED char *bytes = is_listing ? kernel_disassembly(profile, kernel)
                                   : load_code(profile, kernel, kinds[at].kind, &length);
    OWNED char *path = format_text("%s.%s", stem, kinds[at].ending);
    /* In place of a listing there may be one sentence on why not. */
    if (bytes && is_listing && !strchr(bytes, '\n'))
      say("there is no listing of %s. %s", kernel, bytes);
    else if (bytes)
      written &= output_save_with_backup(path, bytes, is_listing ? strlen(bytes) : length);
    else if (request->kernel_files & kinds[at].flag)
      say("--kerneloutput %s: the runtime had no such code for %s", kinds[at].ending, kernel);
  }
  return written;
}

static bool write_kernel_files(const struct rcprof_request *request,
                               const struct capture *capture) {
  struct index done = {0};
  bool written = true;
  FOR_EACH (work, capture->works) {
    if (!work->listed)
      continue;
    OWNED char *label = method_label(capture, work);
    size_t before = done.entries.count;
    intern(&done, label);
    if (done.entries.count == before)
      continue;
    /* Names that are cut short must still differ. */
    OWNED char *number = strlen(label) > LONGEST_LABEL ? format_text("_%zu", before) : NULL;
    make_safe_for_file_name(label);
    OWNED char *stem =
        format_text("%.*ssp_tmp.%.*s%s", (int)(base_name(request->base) - request->base),
                    request->base, LONGEST_LABEL, label, number ? number : "");
    written &= write_code_of(request, capture->profile, work->kept.command.kernel, stem);
  }
  index_free(&done);
  return written;
}

static bool has_collector(const struct profile *profile, const char *collector) {
  FOR_EACH (source, profile->sources)
    if (is_from(*source, collector))
      return true;
  return false;
}

/* The trace is of whichever API the program used, if that is not the one asked for. */
static void follow_the_program(struct capture_options *options, const struct profile *profile) {
  bool has_opencl = has_collector(profile, "opencl");
  bool has_hsa = has_collector(profile, "hsa");
  if ((options->traces_opencl && has_opencl) || (options->traces_hsa && has_hsa))
    return;
  if (has_opencl || has_hsa)
    say("the program used %s, so that is what the trace has", has_hsa ? "HSA" : "OpenCL");
  else if (has_collector(profile, "cuda"))
    say("an .atp file has no layout for CUDA; `gputap export` writes its timeline");
  options->traces_opencl = has_opencl;
  options->traces_hsa = has_hsa;
}

static bool write_trace(const struct rcprof_request *request, const struct capture *capture) {
  bool has_records = trace_has(capture, "opencl") || trace_has(capture, "hsa");
  if (!write_file(request->trace_base, ".atp", has_records ? write_trace_file : NULL, capture,
                  request))
    return false;
  OWNED char *path = format_text("%s.atp", request->trace_base);
  return !has_records || !flag_value(request->invocation, "tracesummary") ||
         flag_value(request->invocation, "atpfile") || write_summary_pages(path);
}

bool write_outputs(const struct rcprof_request *request, const struct strings *directories,
                   struct profile *profile) {
  struct capture_options options = request->options;
  struct capture capture;
  inputs_remember_profile(profile);
  if (request->wants_trace)
    follow_the_program(&options, profile);
  capture_profile(&capture, profile, &options);
  mention_limits(request, &capture);
  bool written = !request->kernel_files || write_kernel_files(request, &capture);
  for (size_t at = 0; request->counter_lists.count > 1 && at < directories->count; at++)
    written &= write_pass_file(request, directories->items[at], at + 1);
  if (request->wants_counters)
    written &= write_file(request->base, ".csv", capture.listed ? write_counter_file : NULL,
                          &capture, request);
  if (request->wants_occupancy) {
    mention_missing_occupancy(&capture);
    written &= write_file(request->base, ".occupancy", capture.listed ? write_occupancy_file : NULL,
                          &capture, request);
  }
  if (request->wants_trace)
    written &= write_trace(request, &capture);
  capture_free(&capture);
  return written;
}
