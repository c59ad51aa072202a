#include "hsa_tools/unseen.h"

#include "base/environment.h"
#include "hsa_tools/agents.h"
#include "hsa_tools/tables.h"
#include "recorder/guest.h"

#include <hsa/amd_hsa_signal.h>
#include <stdio.h>

enum { NOTE_SIZE = 200 };

static bool has_told_of_queue;

static bool is_first(bool *told) {
  return !LOAD_RELAXED(*told) && !EXCHANGE(*told, true);
}

void unseen_refused_queue(hsa_status_t refusal) {
  char text[NOTE_SIZE];
  snprintf(text, sizeof text, "the runtime refused an intercept queue (status %#x)",
           (unsigned)refusal);
  if (is_first(&has_told_of_queue))
    recorder_note(GTAP_NOTE_QUEUE_LOST, text);
}

static void explain_compute_queue(void) {
  static const uint32_t ways[] = {FUNCTION_hsa_queue_create, FUNCTION_hsa_amd_queue_create,
                                  FUNCTION_hsa_amd_counted_queue_acquire,
                                  FUNCTION_hsa_amd_queue_intercept_create};
  const char *tool = NULL;
  for (size_t at = 0; !tool && at < COUNT_OF(ways); at++)
    tool = tables_later_tool_in(ways[at]);
  if (tool)
    recorder_note(GTAP_NOTE_QUEUE_TAKEN, tool);
  else if (tables_have_unknown_functions())
    recorder_note(GTAP_NOTE_WORK_UNKNOWN, "it has a queue from none of the functions that gputap "
                                          "knows, and its runtime has newer ones");
  else
    recorder_note(GTAP_NOTE_WORK_UNKNOWN, "it has a queue that was made before gputap was loaded, "
                                          "or past the runtime's table of functions");
}

/* A soft queue, which the program serves itself, has neither of these marks. */
void unseen_queue(const hsa_queue_t *queue) {
  static bool has_told_of_copies;
  if (!queue)
    return;
  const amd_signal_t *doorbell =
      (void *)(uintptr_t)queue->doorbell_signal.handle; // NOLINT(performance-no-int-to-ptr)
  if (queue->features & HSA_QUEUE_FEATURE_KERNEL_DISPATCH) {
    if (is_first(&has_told_of_queue))
      KEEPING_ERRNO(explain_compute_queue());
  } else if (doorbell && doorbell->kind != AMD_SIGNAL_KIND_USER && is_first(&has_told_of_copies)) {
    recorder_note(GTAP_NOTE_WORK_UNKNOWN,
                  "it writes to a queue that is not for kernels, such as a copy engine's");
  }
}

void unseen_packet(const union packet *packet) {
  static bool told[2][UINT8_MAX + 1];
  bool is_vendors = packet_type(packet) == HSA_PACKET_TYPE_VENDOR_SPECIFIC;
  unsigned number = is_vendors ? packet->cluster.format : packet_type(packet);
  if (!is_first(&told[is_vendors][number]))
    return;
  char text[NOTE_SIZE];
  snprintf(text, sizeof text, "it submitted packets of %s %u, which gputap does not know",
           is_vendors ? "AMD's format" : "type", number);
  recorder_note(GTAP_NOTE_WORK_UNKNOWN, text);
}

void unseen_hip_calls(void) {
  static bool told;
  if (is_first(&told))
    recorder_note(GTAP_NOTE_HIP_TAKEN, "roctracer");
}

/* HIP stops reading its list at the first entry that is no GPU's number or UUID. */
static bool hides_all_from_hip(const char *list) {
  char *end = NULL;
  long first = strtol(list, &end, 10);
  return end != list && (first < 0 || (size_t)first >= agents_gpu_count());
}

/* NULL if the program has a GPU, or no variable is to blame. */
static const char *hiding_variable(bool has_hip) {
  if (!agents_gpu_count())
    return getenv("ROCR_VISIBLE_DEVICES") ? "ROCR_VISIBLE_DEVICES" : NULL;
  const char *name =
      *variable_or("HIP_VISIBLE_DEVICES", "") ? "HIP_VISIBLE_DEVICES" : "CUDA_VISIBLE_DEVICES";
  return has_hip && hides_all_from_hip(variable_or(name, "")) ? name : NULL;
}

void unseen_check_hidden_gpus(bool has_hip) {
  static bool told;
  const char *name = hiding_variable(has_hip);
  if (!name || !is_first(&told))
    return;
  char text[NOTE_SIZE];
  snprintf(text, sizeof text, "%s=%s", name, variable_or(name, ""));
  recorder_note(GTAP_NOTE_GPUS_HIDDEN, text);
}
