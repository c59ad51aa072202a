#include "cupti_bridge/bridge.h"

#include "cupti_bridge/calls.h"
#include "cupti_bridge/tracing.h"
#include "recorder/guest.h"
#include "recorder/recorder.h"

static struct collector collector = {
    .api = API_CUDA, .constants = cuda_constants, .work = {.collect = tracing_collect_until}};
static bool recording;

static void start(void) {
  collector.constant_count = cuda_constant_count;
  recording = collector_start(&collector);
}

bool bridge_start(const char *part) {
  static struct os_once once;
  os_call_once(&once, start);
  if (recording)
    recorder_note(GTAP_NOTE_PART, part);
  return recording;
}
