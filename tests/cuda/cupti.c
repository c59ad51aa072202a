#include "recorder/libraries.h"
#include "tests/cuda/stand_in.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))function_at(dlsym(real_cupti, #name)))

void *real_cupti;
static pid_t owner;
static CUpti_CallbackFunc subscriber;
static bool domains[CUPTI_CB_DOMAIN_SIZE];
static bool resources[CUPTI_CBID_RESOURCE_SIZE];
static bool kinds[CUPTI_ACTIVITY_KIND_COUNT];
static CUpti_BuffersCallbackRequestFunc request;
static CUpti_BuffersCallbackCompleteFunc deliver;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
  uint8_t *bytes;
  size_t size;
  size_t used;
  bool held;
} buffer;
static size_t dropped;

__attribute__((constructor)) static void open_real(void) {
  real_cupti = dlopen(variable_or("STUB_REAL_CUPTI", ""), RTLD_NOW);
  owner = getpid();
}

static void call_subscriber(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
  if (domain != CUPTI_CB_DOMAIN_RESOURCE ? domains[domain] : resources[id])
    subscriber(NULL, domain, id, data);
}

static void hand_over(void) {
  if (buffer.bytes)
    deliver(NULL, 0, buffer.bytes, buffer.size, buffer.used);
  memset(&buffer, 0, sizeof buffer);
}

static void add_record(const void *record, size_t size, bool finished) {
  static unsigned count;
  pthread_mutex_lock(&lock);
  bool wanted = kinds[((const CUpti_Activity *)record)->kind] && !fault("pascal");
  if (wanted && buffer.used + size > buffer.size) {
    hand_over();
    request(&buffer.bytes, &buffer.size, &(size_t){0});
  }
  if (wanted && fault("drops") && ++count % 10 == 0) {
    dropped++;
  } else if (wanted) {
    memcpy(buffer.bytes + buffer.used, record, size);
    buffer.used += size;
    buffer.held |= !finished;
  }
  pthread_mutex_unlock(&lock);
}

CUptiResult cuptiActivityFlushAll(uint32_t flags) {
  /* The real one has been seen to hang in a forked child. */
  if (getpid() != owner)
    abort();
  pthread_mutex_lock(&lock);
  if (!buffer.held || flags & CUPTI_ACTIVITY_FLAG_FLUSH_FORCED)
    hand_over();
  pthread_mutex_unlock(&lock);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNumDroppedRecords(CUcontext context, uint32_t stream, size_t *count) {
  pthread_mutex_lock(&lock);
  *count = EXCHANGE(dropped, 0);
  pthread_mutex_unlock(&lock);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *handle, CUpti_CallbackFunc callback,
                           void *user_data) {
  if (fault("busy") || fault("old-driver"))
    return fault("busy") ? CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED
                         : CUPTI_ERROR_NOT_INITIALIZED;
  subscriber = callback;
  stand_in_tools = (struct tools){.callback = call_subscriber, .record = add_record};
  *handle = (CUpti_SubscriberHandle)&subscriber;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiUnsubscribe(CUpti_SubscriberHandle handle) {
  stand_in_tools = (struct tools){0};
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableDomain(uint32_t enable, CUpti_SubscriberHandle handle,
                              CUpti_CallbackDomain domain) {
  domains[domain] = enable;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle handle,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  if (domain == CUPTI_CB_DOMAIN_RESOURCE)
    resources[id] = enable;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc requested,
                                           CUpti_BuffersCallbackCompleteFunc completed) {
  pthread_mutex_lock(&lock);
  hand_over();
  request = requested;
  deliver = completed;
  pthread_mutex_unlock(&lock);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind kind) {
  if (kind == CUPTI_ACTIVITY_KIND_KERNEL) /* it would serialise the program's kernels */
    abort();
  kinds[kind] = true;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetVersion(uint32_t *version) {
  *version = 140000;
  return fault("unknown-version") ? CUPTI_SUCCESS : REAL(cuptiGetVersion)(version);
}

CUptiResult cuptiGetDeviceId(CUcontext context, uint32_t *device) {
  *device = 0;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetTimestamp(uint64_t *ns) {
  return REAL(cuptiGetTimestamp)(ns);
}

CUptiResult cuptiComputeCapabilitySupported(int major, int minor, int *supported) {
  return REAL(cuptiComputeCapabilitySupported)(major, minor, supported);
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *bytes, size_t used, CUpti_Activity **record) {
  return REAL(cuptiActivityGetNextRecord)(bytes, used, record);
}
