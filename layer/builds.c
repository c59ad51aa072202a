#include "layer/builds.h"

#include "base/redaction.h"
#include "layer/programs.h"
#include "layer/relay.h"
#include "layer/variants.h"
#include "layer/wrappers.h"
#include "recorder/guest.h"
#include "recorder/limits.h"
#include "recorder/stacks.h"

#include <stdlib.h>

/* Shared by the call and the callback. Whichever ends first records; the other frees. */
struct build_relay {
  struct relay relay;
  uint32_t function;
  uint64_t start;
  uint64_t stack;
  bool recorded;
  bool one_side_done;
};

/* What the driver remembers of the build, from the first device on which it failed, if any. */
struct build_outcome {
  bool failed;
  char *options;
  char *log;
};

static char *build_text(cl_program program, cl_device_id device, cl_program_build_info name) {
  char *text = NULL;
  size_t size = 0;
  QUERY_WHOLE(&text, &size, driver.clGetProgramBuildInfo, program, device, name);
  return text;
}

static struct build_outcome ask_outcome(cl_program program) {
  struct build_outcome outcome = {0};
  cl_device_id devices[MOST_PROGRAM_DEVICES];
  size_t size = 0;
  cl_int asked =
      program ? driver.clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof devices, devices, &size)
              : CL_INVALID_PROGRAM;
  if (asked == CL_INVALID_VALUE) /* the list has no room for them */
    limit_passed(LIMIT_PROGRAM_DEVICES);
  if (asked != CL_SUCCESS)
    return outcome;
  for (size_t at = 0;
       !outcome.failed && at < MIN(size / sizeof(cl_device_id), MOST_PROGRAM_DEVICES); at++) {
    cl_build_status status = CL_BUILD_NONE;
    driver.clGetProgramBuildInfo(program, devices[at], CL_PROGRAM_BUILD_STATUS, sizeof status,
                                 &status, NULL);
    outcome.failed = status == CL_BUILD_ERROR;
    if (status != CL_BUILD_NONE && !outcome.options)
      outcome.options = build_text(program, devices[at], CL_PROGRAM_BUILD_OPTIONS);
    if (outcome.failed)
      outcome.log = build_text(program, devices[at], CL_PROGRAM_BUILD_LOG);
  }
  return outcome;
}

static void record(uint32_t function, struct span span, uint64_t stack, cl_program program,
                   cl_int status, const char *options, const char *log) {
  /* A link may call back before its program is known, under a handle that was another's. */
  bool is_known = status == CL_SUCCESS && !(wrappers.functions[function].traits & GTAP_CREATES);
  bool has_kernels = is_known && strcmp(wrappers.functions[function].name, "clBuildProgram") == 0;
  char *safe_options = redact_text(options);
  char *safe_log = redact_log(log, options);
  struct field fields[BUILD_FIELDS] = {
      [BUILD_FUNCTION] = number_field(function),
      [BUILD_HANDLE] = number_field((uintptr_t)program),
      [BUILD_STATUS] = number_field(gtap_from_signed(status)),
      [BUILD_OPTIONS] = text_field(safe_options),
      [BUILD_LOG] = text_field(safe_log),
      [BUILD_PROGRAM] = number_field(is_known ? program_fingerprint(program) : GTAP_UNKNOWN),
      [BUILD_STACK] = number_field(stack),
      [BUILD_KERNELS_PROGRAM] = number_field(has_kernels ? variant_code(program) : GTAP_UNKNOWN),
  };
  struct chunk_writer *writer = recorder_writer();
  if (writer) {
    writer_write_fields(writer, GTAP_BUILD, span, fields, COUNT_OF(fields));
    saving_mark_essential(writer);
    saving_flush_essentials();
  }
  free(safe_options);
  free(safe_log);
}

static void finish_side(struct build_relay *relay) {
  if (EXCHANGE(relay->one_side_done, true))
    relay_destroy(&relay->relay);
}

static void record_from_callback(const struct build_relay *relay, cl_program program) {
  struct span span = {relay->start, clock_ticks() - relay->start};
  struct build_outcome outcome = ask_outcome(program);
  record(relay->function, span, relay->stack, program,
         outcome.failed || !program ? CL_BUILD_PROGRAM_FAILURE : CL_SUCCESS, outcome.options,
         outcome.log);
  free(outcome.options);
  free(outcome.log);
}

static void relay_build(cl_program program, void *context) {
  struct build_relay *relay = context;
  struct relay kept = relay->relay;
  if (!EXCHANGE(relay->recorded, true))
    KEEPING_ERRNO(record_from_callback(relay, program));
  finish_side(relay);
  ((program_callback)kept.notify)(program, kept.user_data);
}

struct opencl_build build_begin(const struct call *call, const char *options,
                                program_callback notify, void *user_data) {
  struct build_relay *relay =
      call->writer && notify ? relay_create(sizeof *relay, (any_function)notify, user_data) : NULL;
  uint64_t stack = stack_of_call(call);
  if (!relay)
    return (struct opencl_build){notify, user_data, options, stack, NULL};
  relay->function = call->function;
  relay->start = call->span.start;
  relay->stack = stack;
  return (struct opencl_build){relay_build, relay, options, stack, relay};
}

/* Other errors mean that the compiler never ran, and that the arguments are not to be trusted. */
static bool compiler_ran(cl_int status) {
  return status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE ||
         status == CL_COMPILE_PROGRAM_FAILURE || status == CL_LINK_PROGRAM_FAILURE ||
         status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS ||
         status == CL_INVALID_LINKER_OPTIONS;
}

void build_end(const struct opencl_build *build, const struct call *call, cl_program program,
               cl_int status) {
  struct build_relay *relay = build->relay;
  bool ours = !relay || (status != CL_SUCCESS && !EXCHANGE(relay->recorded, true));
  if (call->writer && ours && compiler_ran(status)) {
    struct build_outcome outcome = ask_outcome(status == CL_SUCCESS ? NULL : program);
    record(call->function, call->span, build->stack, program, status,
           build->options ? build->options : "", outcome.log);
    free(outcome.options);
    free(outcome.log);
  }
  if (relay)
    finish_side(relay);
}
