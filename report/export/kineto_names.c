#include "report/export/kineto_names.h"

#include "base/files.h"
#include "base/os/paths.h"
#include "format/range_names.h"

/* The patterns are those of HTA 0.5 and 0.6 together. */
static const char communication[] = "ncclKernel*"; /* its search for stragglers knows no other */
static const char *const not_compute[] = {"nccl*",
                                          "*ncclKernel*",
                                          "hccl*",
                                          "hip*",
                                          "*Memcpy*",
                                          "*Memset*",
                                          "*dma*",
                                          "*Sync*",
                                          "Stream Wait Event*",
                                          "cuda*LaunchKernel*",
                                          "runFunction*",
                                          "job_exe*",
                                          "packet*",
                                          "pe_exe*",
                                          "cpum_exe_subgraph*",
                                          "collective_subgraph_execution*",
                                          "ProfilerStep*",
                                          NULL};
static const char *const not_ranges[] = {"ProfilerStep*", "Context Sync", "Event Sync", NULL};

static bool matches_any(const char *const *patterns, const char *name) {
  while (*patterns && !os_pattern_matches(*patterns, name))
    patterns++;
  return *patterns;
}

struct kineto_kind kineto_kind_of(const struct command *command) {
  static const char *const copies[GTAP_KIND_COUNT] = {[GTAP_KIND_HOST_TO_DEVICE] = "Memcpy HtoD",
                                                      [GTAP_KIND_DEVICE_TO_HOST] = "Memcpy DtoH",
                                                      [GTAP_KIND_DEVICE_TO_DEVICE] = "Memcpy DtoD",
                                                      [GTAP_KIND_HOST_TO_HOST] = "Memcpy HtoH",
                                                      [GTAP_KIND_PEER_TO_PEER] = "Memcpy PtoP",
                                                      [GTAP_KIND_MAP] = "Memcpy Map",
                                                      [GTAP_KIND_UNMAP] = "Memcpy Unmap",
                                                      [GTAP_KIND_MIGRATE] = "Memcpy Migrate",
                                                      [GTAP_KIND_COPY] = "Memcpy"};
  if (command->kind == GTAP_KIND_FILL)
    return (struct kineto_kind){"gpu_memset", "cudaMemsetAsync", "Memset"};
  if (copies[command->kind])
    return (struct kineto_kind){"gpu_memcpy", "cudaMemcpyAsync", copies[command->kind]};
  return (struct kineto_kind){"kernel", "cudaLaunchKernel", NULL};
}

char *kineto_command_name(const struct command *command) {
  const char *transfer = kineto_kind_of(command).name;
  const char *prefix = "";
  if (transfer)
    return must(strdup(transfer));
  if (command->communicates && !os_pattern_matches(communication, command->name))
    prefix = "ncclKernel: ";
  /* HTA's patterns see only a name's first line. */
  if (!command->communicates && matches_any(not_compute, command->name))
    prefix = "compute:\n";
  return format_text("%s%s", prefix, command->name);
}

const char *kineto_range_name(const char *name, struct text *buffer) {
  buffer->length = 0;
  text_add(buffer, "%s", matches_any(not_ranges, name) ? "range: " : "");
  text_add_bytes(buffer, name, range_name_length(name));
  return buffer->bytes;
}

bool kineto_is_operator(const char *range) {
  return range[range_name_length(range)] || starts_with(range, "aten::");
}

const char *kineto_wait_name(const char *function) {
  bool is_known = strcmp(function, "cudaStreamSynchronize") == 0 ||
                  strcmp(function, "cudaEventSynchronize") == 0;
  return is_known ? function : "cudaDeviceSynchronize";
}
