#include "base/os/threads.h"

#include "base/os/clocks.h"
#include "base/os/exiting.h"
#include "base/os/windows/win32.h"

enum { MOST_KEYS = 16, WORKER_STACK_BYTES = 1 << 20 };

static struct ending_key {
  DWORD index;
  void (*on_end)(void *);
} keys[MOST_KEYS];
static unsigned key_count;

unsigned os_core_count(void) {
  DWORD_PTR allowed = 0;
  GetProcessAffinityMask(GetCurrentProcess(), &allowed, &(DWORD_PTR){0});
  return (unsigned)MAX(__builtin_popcountll(allowed), 1);
}

static DWORD WINAPI run_thread(void *started) {
  typedef HRESULT WINAPI namer(HANDLE, const wchar_t *);
  const struct os_thread *thread = started;
  namer *set_name = LOADED_FUNCTION(namer *, L"kernelbase.dll", "SetThreadDescription");
  wchar_t *name = widen(thread->name);
  if (set_name && name)
    set_name(GetCurrentThread(), name);
  free(name);
  thread->run(thread->argument);
  return 0;
}

static bool start(struct os_thread *thread) {
  thread->native = CreateThread(NULL, WORKER_STACK_BYTES, run_thread, thread,
                                STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
  return succeeded(thread->native != NULL);
}

bool os_thread_start(struct os_thread *thread, void (*run)(void *), void *argument) {
  *thread = (struct os_thread){.run = run, .argument = argument};
  return start(thread);
}

void os_thread_join(struct os_thread *thread) {
  WaitForSingleObject(thread->native, INFINITE);
  CloseHandle(thread->native);
}

bool os_thread_start_background(struct os_thread *thread, const char *name, void (*run)(void *)) {
  *thread = (struct os_thread){.run = run, .name = name};
  return start(thread) && CloseHandle(thread->native);
}

static DWORD whole_ms(uint64_t ns) {
  return (DWORD)MIN((ns + NS_PER_MS - 1) / NS_PER_MS, INFINITE - 1);
}

void os_sleep(uint64_t ns) {
  Sleep(whole_ms(ns));
}

uint32_t os_thread_id(void) {
  return GetCurrentThreadId();
}

void os_thread_name(char name[THREAD_NAME_SIZE]) {
  typedef HRESULT WINAPI name_reader(HANDLE, wchar_t **);
  name_reader *read = LOADED_FUNCTION(name_reader *, L"kernelbase.dll", "GetThreadDescription");
  wchar_t *wide = NULL;
  if (read)
    read(GetCurrentThread(), &wide);
  FREED char *text = narrow(wide);
  snprintf(name, THREAD_NAME_SIZE, "%s", text ? text : "");
  LocalFree(wide);
}

/* Once the other threads have been ended, none will wake this one. */
bool os_sleep_on(uint32_t *word, uint32_t value, uint64_t deadline_ns) {
  DWORD kept_error = GetLastError();
  uint64_t left = deadline_ns - MIN(os_steady_ns(), deadline_ns);
  bool was_woken = !os_is_torn_down() && WaitOnAddress(word, &value, sizeof value, whole_ms(left));
  SetLastError(kept_error);
  return was_woken;
}

void os_wake_one(uint32_t *word) {
  WakeByAddressSingle(word);
}

void windows_call_once(struct os_once *once, void (*function)(void)) {
  BOOL is_first = FALSE;
  if (InitOnceBeginInitialize((INIT_ONCE *)once, 0, &is_first, NULL) && is_first) {
    function();
    InitOnceComplete((INIT_ONCE *)once, 0, NULL);
  }
}

int windows_key_create(struct os_thread_key *key, void (*on_end)(void *)) {
  unsigned place = on_end ? FETCH_ADD(key_count, 1) : 0;
  key->native = TlsAlloc();
  if (key->native == TLS_OUT_OF_INDEXES || place >= MOST_KEYS)
    return EAGAIN;
  if (on_end) {
    keys[place].index = key->native;
    STORE_RELEASE(keys[place].on_end, on_end);
  }
  return 0;
}

void *windows_key_get(const struct os_thread_key *key) {
  DWORD kept_error = GetLastError();
  void *value = TlsGetValue(key->native);
  SetLastError(kept_error);
  return value;
}

void windows_key_set(struct os_thread_key *key, void *value) {
  TlsSetValue(key->native, value);
}

static void NTAPI see_thread_end(void *library, DWORD reason, void *unused) {
  (void)library;
  (void)unused;
  for (size_t at = 0; reason == DLL_THREAD_DETACH && at < MOST_KEYS; at++) {
    void (*on_end)(void *) = LOAD_ACQUIRE(keys[at].on_end);
    void *value = on_end ? TlsGetValue(keys[at].index) : NULL;
    if (value)
      on_end(value);
  }
}

/* By its section's name, this runs before the C library frees the thread's _Thread_local variables.
 */
__attribute__((section(".CRT$XLB"), used)) static const PIMAGE_TLS_CALLBACK thread_end_callback =
    see_thread_end;

void windows_lock(struct os_mutex *mutex) {
  AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void windows_unlock(struct os_mutex *mutex) {
  ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void windows_wait(struct os_condition *condition, struct os_mutex *mutex) {
  SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void windows_wake(struct os_condition *condition, bool all) {
  (all ? WakeAllConditionVariable : WakeConditionVariable)((CONDITION_VARIABLE *)condition);
}
