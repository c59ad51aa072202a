/* Stands in for libroctx64, which Debian 12 lacks. INTERFACE picks its callback: that of ROCm
 * 54 and later, that of 52 and 53, or 0 for none. */
#include "base/macros.h"

#include <stddef.h>
#include <stdint.h>

#pragma GCC diagnostic ignored "-Wmissing-prototypes"

enum { DOMAIN = 6, MARK = 0, PUSH, POP, START, STOP, OPERATIONS };

struct data {
  const char *message;
  uint64_t id;
};

static int (*for_all)(uint32_t, uint32_t, void *);
static void (*for_one[OPERATIONS])(uint32_t, uint32_t, void *, void *);

#if INTERFACE == 54
EXPORTED void roctxRegisterTracerCallback(int (*callback)(uint32_t, uint32_t, void *)) {
  for_all = callback;
}
#elif INTERFACE == 52
EXPORTED _Bool RegisterApiCallback(uint32_t operation,
                                   void (*callback)(uint32_t, uint32_t, void *, void *),
                                   void *context) {
  (void)context;
  for_one[operation] = callback;
  return 1;
}
#endif

static void report(uint32_t operation, struct data data) {
  if (for_all)
    for_all(DOMAIN, operation, &data);
  if (for_one[operation])
    for_one[operation](DOMAIN, operation, &data, NULL);
}

EXPORTED void roctxMarkA(const char *message) {
  report(MARK, (struct data){message, 0});
}

EXPORTED int roctxRangePushA(const char *message) {
  report(PUSH, (struct data){message, 0});
  return 0;
}

EXPORTED int roctxRangePop(void) {
  report(POP, (struct data){0});
  return 0;
}

EXPORTED uint64_t roctxRangeStartA(const char *message) {
  static uint64_t last_id;
  report(START, (struct data){message, ++last_id});
  return last_id;
}

EXPORTED void roctxRangeStop(uint64_t id) {
  report(STOP, (struct data){NULL, id});
}
