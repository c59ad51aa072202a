/* The part of CUPTI's Range Profiler that gputap uses, as of CUDA 12.6. Each function takes one
 * struct that begins with its own size. tests/cuda/check_layouts.c compares them with the headers.
 */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum {
  STATUS_HARDWARE_BUSY = 26,
  STATUS_NOT_SUPPORTED = 27,
  STATUS_NO_PRIVILEGES = 35,
  STATUS_NO_VIRTUAL_PRIVILEGES = 40
};
enum { METRIC_COUNTER, METRIC_RATIO, METRIC_THROUGHPUT, METRIC_TYPES };
enum { RANGE_EACH_KERNEL = 1, REPLAY_KERNEL = 2 };

/* Declares struct cupti_NAME, and its size up to the end of the last member. */
#define PARAMETERS(name, last, ...)                                                                \
  struct cupti_##name {                                                                            \
    size_t size;                                                                                   \
    void *reserved;                                                                                \
    __VA_ARGS__                                                                                    \
  };                                                                                               \
  enum {                                                                                           \
    name##_SIZE =                                                                                  \
        offsetof(struct cupti_##name, last) + sizeof(__typeof__(((struct cupti_##name *)0)->last)) \
  }

/* clang-format off */
PARAMETERS(ProfilerInitialize, reserved, );
PARAMETERS(DeviceGetChipName, chip, size_t device; const char *chip;);
PARAMETERS(ProfilerGetCounterAvailability, image, void *context; size_t length; uint8_t *image;);

PARAMETERS(ProfilerHostGetSupportedChips, chips, size_t count; const char *const *chips;);
PARAMETERS(ProfilerHostInitialize, host, int type; const char *chip; const uint8_t *availability; void *host;);
PARAMETERS(ProfilerHostDeinitialize, host, void *host;);
PARAMETERS(ProfilerHostGetBaseMetrics, count, void *host; int type; const char **names; size_t count;);
PARAMETERS(ProfilerHostGetMetricProperties, type, void *host; const char *name; const char *description;
           const char *hardware; const char *unit; int type;);
PARAMETERS(ProfilerHostConfigAddMetrics, count, void *host; const char *const *names; size_t count;);
PARAMETERS(ProfilerHostGetConfigImageSize, length, void *host; size_t length;);
PARAMETERS(ProfilerHostGetConfigImage, image, void *host; size_t length; uint8_t *image;);
PARAMETERS(ProfilerHostGetNumOfPasses, passes, size_t length; uint8_t *image; size_t passes;);
PARAMETERS(ProfilerHostEvaluateToGpuValues, values, void *host; const uint8_t *data; size_t length;
           size_t range; const char *const *names; size_t count; double *values;);

PARAMETERS(RangeProfilerEnable, profiler, void *context; void *profiler;);
PARAMETERS(RangeProfilerDisable, profiler, void *profiler;);
PARAMETERS(RangeProfilerGetCounterDataSize, length, void *profiler; const char *const *names; size_t count;
           size_t ranges; uint32_t nodes; size_t length;);
PARAMETERS(RangeProfilerCounterDataImageInitialize, data, void *profiler; size_t length; uint8_t *data;);
PARAMETERS(RangeProfilerSetConfig, target_level, void *profiler; size_t image_length; const uint8_t *image;
           size_t data_length; uint8_t *data; int range; int replay; size_t ranges; uint16_t levels;
           uint16_t first_level; size_t pass; uint16_t target_level;);
PARAMETERS(RangeProfilerStart, profiler, void *profiler;);
PARAMETERS(RangeProfilerStop, all_submitted, void *profiler; size_t pass; size_t target_level; uint8_t all_submitted;);
PARAMETERS(RangeProfilerDecodeData, dropped, void *profiler; size_t dropped;);
PARAMETERS(RangeProfilerGetCounterDataInfo, ranges, const uint8_t *data; size_t length; size_t ranges;);
/* clang-format on */

/* Returns CUPTI's status, or STATUS_NOT_SUPPORTED if this release lacks the function. */
int profiler_call(const char *function, void *parameters, size_t size);

/* Declares `variable` with these members, and calls NAME with it unless `status` has failed. */
#define PROFILER_STEP(status, name, variable, ...)                                                 \
  struct cupti_##name variable = {.reserved = NULL, __VA_ARGS__};                                  \
  (status) = (status) ? (status) : profiler_call("cupti" #name, &(variable), name##_SIZE)
