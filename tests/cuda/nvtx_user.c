/* Uses NVTX through its real headers, with no CUDA. It is built twice, as a program and as a
 * library, so that there are two copies of NVTX in one process. */
#include "base/macros.h"

#include <nvtx3/nvToolsExt.h>

EXPORTED void mark_from_library(void);

static nvtxEventAttributes_t with(int type, nvtxMessageValue_t message) {
  return (nvtxEventAttributes_t){.version = NVTX_VERSION,
                                 .size = NVTX_EVENT_ATTRIB_STRUCT_SIZE,
                                 .messageType = type,
                                 .message = message};
}

#define NARROW(text)                                                                               \
  ((nvtxEventAttributes_t[]){with(NVTX_MESSAGE_TYPE_ASCII, (nvtxMessageValue_t){.ascii = (text)})})
#define WIDE(text)                                                                                 \
  ((nvtxEventAttributes_t[]){                                                                      \
      with(NVTX_MESSAGE_TYPE_UNICODE, (nvtxMessageValue_t){.unicode = (text)})})
#define REGISTERED(handle)                                                                         \
  ((nvtxEventAttributes_t[]){                                                                      \
      with(NVTX_MESSAGE_TYPE_REGISTERED, (nvtxMessageValue_t){.registered = (handle)})})

#ifdef AS_LIBRARY
void mark_from_library(void) {
  nvtxDomainHandle_t domain = nvtxDomainCreateA("net");
  nvtxDomainMarkEx(domain, NARROW("from the library"));
  nvtxDomainRangePop(domain);
}
#else
#include "tests/programs/rig.h"

#include <pthread.h>

static void *end_range(void *id) {
  nvtxRangeEnd(*(nvtxRangeId_t *)id);
  return NULL;
}

SCENARIO(variants) {
  OK(nvtxRangePop() >= 0);
  nvtxNameOsThreadW(42, L"wörker");
  nvtxMarkA("mark");
  nvtxMarkW(L"wide €𝄞");
  nvtxMarkEx(NARROW("mark"));
  nvtxMarkA(NULL);
  nvtxMarkEx(&(nvtxEventAttributes_t){.size = 4, .messageType = NVTX_MESSAGE_TYPE_ASCII});
  OK(nvtxRangePushA("push"));
  OK(nvtxRangePushW(L"push") - 1);
  OK(nvtxRangePushEx(WIDE(L"push")) - 2);
  nvtxDomainHandle_t domain = nvtxDomainCreateW(L"net");
  OK(nvtxDomainRangePushEx(domain, REGISTERED(nvtxDomainRegisterStringA(domain, "send"))));
  for (int depth = 2; depth >= 0; depth--)
    OK(nvtxRangePop() - depth);
  mark_from_library();
  nvtxDomainRangeEnd(domain, nvtxDomainRangeStartEx(
                                 domain, REGISTERED(nvtxDomainRegisterStringW(domain, L"free"))));
  nvtxRangeEnd(nvtxRangeStartW(L"start"));
  nvtxRangeEnd(nvtxRangeStartEx(NARROW("start")));
  nvtxRangeEnd(12345);
  pthread_t thread;
  OK(pthread_create(&thread, NULL, end_range, &(nvtxRangeId_t){nvtxRangeStartA("across threads")}));
  pthread_join(thread, NULL);
  nvtxDomainDestroy(domain);
}

static void *push_and_pop(void *count) {
  nvtxRangePushA("whole thread");
  for (long left = *(long *)count; left > 0; left--) {
    nvtxRangePushA("step");
    nvtxRangePop();
  }
  nvtxRangePop();
  return NULL;
}

/* many_ranges COUNT THREADS ENDING: inside one range that never ends. */
SCENARIO(many_ranges) {
  pthread_t threads[8];
  long count = number(arguments[0]);
  size_t thread_count = MIN((size_t)number(arguments[1]), COUNT_OF(threads));
  nvtxRangePushA("never ends");
  nvtxMarkA("mark");
  for (size_t at = 0; at < thread_count; at++)
    OK(pthread_create(&threads[at], NULL, push_and_pop, &count));
  for (size_t at = 0; at < thread_count; at++)
    pthread_join(threads[at], NULL);
  end_by(arguments[2]);
}

/* An OpenCL program that marks its phases. */
SCENARIO(opencl_phases) {
  struct rig rig = rig_on(0, 0);
  for (int phase = 1; phase <= 3; phase++) {
    nvtxRangePushA("phase");
    for (int at = 0; at < phase; at++)
      launch(rig.queue, rig.alpha, NULL, NULL);
    nvtxRangePop();
    launch(rig.queue, rig.beta, NULL, NULL);
  }
  OK(clFinish(rig.queue));
}
#endif
