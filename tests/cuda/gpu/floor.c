/* The yardstick: has the CUPTI at $FLOOR_CUPTI do all that the bridge asks of it, and throws the
 * data away. */
#include "base/environment.h"
#include "base/macros.h"
#include "cupti_bridge/cupti_abi.h"
#include "cupti_bridge/roles.h"
#include "format/records.h"
#include "recorder/libraries.h"

#include <dlfcn.h>

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define CUPTI(name)                                                                                \
  ((__typeof__(((struct cupti *)0)->name))function_at(dlsym(library, "cupti" #name)))

enum { BUFFER_BYTES = 128 << 10 };

EXPORTED int InitializeInjection(void);

static void *library;
static void *subscriber;

static void ignore(void *user_data, uint32_t domain, uint32_t id, const void *data) {
  static bool seen[DOMAIN_RUNTIME + 1][2048];
  if (domain <= DOMAIN_RUNTIME && id < COUNT_OF(*seen) && !LOAD_RELAXED(seen[domain][id]) &&
      !EXCHANGE(seen[domain][id], true) &&
      classify_function(((const struct api_callback *)data)->function_name).traits & GTAP_CHATTY)
    CUPTI(EnableCallback)(0, subscriber, domain, id);
}

static void give(uint8_t **buffer, size_t *size, size_t *most_records) {
  *buffer = malloc(*size = BUFFER_BYTES);
  *most_records = 0;
}

static void discard(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used) {
  free(buffer);
}

int InitializeInjection(void) {
  static const uint32_t kinds[] = {KIND_KERNEL, KIND_COPY, KIND_PEER_COPY, KIND_FILL, KIND_MEMORY};
  library = dlopen(variable_or("FLOOR_CUPTI", "libcupti.so"), RTLD_NOW);
  if (!library || CUPTI(Subscribe)(&subscriber, ignore, NULL) ||
      CUPTI(ActivityRegisterCallbacks)(give, discard))
    abort();
  for (size_t at = 0; at < COUNT_OF(kinds); at++)
    CUPTI(ActivityEnable)(kinds[at]);
  CUPTI(EnableDomain)(1, subscriber, DOMAIN_DRIVER);
  CUPTI(EnableDomain)(1, subscriber, DOMAIN_RUNTIME);
  return 1;
}
