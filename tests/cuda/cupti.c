#include "recorder/libraries.h"
#include "tests/cuda/stand_in.h"

#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&(name)))function_at(dlsym(real_cupti, #name)))

enum { IDS_PER_DOMAIN = 1024 };

void *real_cupti;
static pid_t owner;
static CUpti_CallbackFunc subscriber;
static bool enabled[CUPTI_CB_DOMAIN_SIZE][IDS_PER_DOMAIN];
static bool kinds[CUPTI_ACTIVITY_KIND_COUNT];
static CUpti_BuffersCallbackRequestFunc request;
static CUpti_BuffersCallbackCompleteFunc deliver;

/* As in CUPTI 13, each thread fills a buffer of its own. */
struct activity_buffer {
  struct activity_buffer *older;
  pthread_t thread;
  uint8_t *bytes;
  size_t size;
  size_t used;
  bool held; /* by an unfinished record */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct activity_buffer *newest;
static size_t dropped;

__attribute__((constructor)) static void open_real(void) {
  real_cupti = dlopen(variable_or("STUB_REAL_CUPTI", ""), RTLD_NOW);
  owner = getpid();
}

static void call_subscriber(CUpti_CallbackDomain domain, CUpti_CallbackId id, const void *data) {
  if (!LOAD_RELAXED(enabled[domain][id]))
    return;
  FETCH_ADD(stand_in_tools.callbacks_made, 1);
  subscriber(NULL, domain, id, data);
}

/* It goes to whoever registered last, who need not be the one that lent it. */
static void hand_over(struct activity_buffer **link) {
  struct activity_buffer *buffer = *link;
  *link = buffer->older;
  deliver(NULL, 0, buffer->bytes, buffer->size, buffer->used);
  free(buffer);
}

/* This thread's, or NULL if the subscriber lends no more. */
static struct activity_buffer *buffer_with_room(size_t size) {
  struct activity_buffer **link = &newest;
  while (*link && !pthread_equal((*link)->thread, pthread_self()))
    link = &(*link)->older;
  if (*link && (*link)->used + size <= (*link)->size)
    return *link;
  if (*link && !(*link)->held)
    hand_over(link);
  struct activity_buffer fresh = {.older = newest, .thread = pthread_self()};
  request(&fresh.bytes, &fresh.size, &(size_t){0});
  if (!fresh.bytes)
    return NULL;
  newest = malloc(sizeof *newest);
  *newest = fresh;
  return newest;
}

static void add_record(const void *record, size_t size, bool finished) {
  static unsigned count;
  if (!kinds[((const CUpti_Activity *)record)->kind] || fault("pascal"))
    return;
  pthread_mutex_lock(&lock);
  struct activity_buffer *buffer = buffer_with_room(size);
  if (!buffer || (fault("drops") && ++count % 10 == 0)) {
    dropped++;
  } else {
    memcpy(buffer->bytes + buffer->used, record, size);
    buffer->used += size;
    buffer->held |= !finished;
  }
  pthread_mutex_unlock(&lock);
}

/* The newest goes first, since the real one promises no order. */
CUptiResult cuptiActivityFlushAll(uint32_t flags) {
  /* The real one has been seen to hang in a forked child. */
  if (getpid() != owner)
    abort();
  pthread_mutex_lock(&lock);
  for (struct activity_buffer **link = &newest; *link;) {
    if ((*link)->held && !(flags & CUPTI_ACTIVITY_FLAG_FLUSH_FORCED))
      link = &(*link)->older;
    else
      hand_over(link);
  }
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
  for (size_t id = 0; id < IDS_PER_DOMAIN; id++)
    STORE_RELAXED(enabled[domain][id], enable != 0);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t enable, CUpti_SubscriberHandle handle,
                                CUpti_CallbackDomain domain, CUpti_CallbackId id) {
  if (domain >= CUPTI_CB_DOMAIN_SIZE || id >= IDS_PER_DOMAIN)
    return CUPTI_ERROR_INVALID_PARAMETER;
  STORE_RELAXED(enabled[domain][id], enable != 0);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc requested,
                                           CUpti_BuffersCallbackCompleteFunc completed) {
  pthread_mutex_lock(&lock);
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
