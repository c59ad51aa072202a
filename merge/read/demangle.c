/* libiberty does the work, in a sandbox: a crafted name of 31 characters keeps it busy for years
 * before it prints anything, and one of 8,000 overflows its stack. */
#include "merge/read/demangle.h"

#include "base/files.h"
#include "base/os/sandbox.h"
#include "base/os/threads.h"
#include "merge/limits.h"
#include "merge/read/libiberty_abi.h"
#include "merge/read/limits.h"

#include <string.h>

enum { MOST_MS_FOR_A_NAME = 50, MOST_FAILURES = 20 };

struct name_buffer {
  char *bytes;
  size_t length; /* may pass the buffer's size, in which case the name is too long */
};

static void append(const char *part, size_t length, void *buffer) {
  struct name_buffer *name = buffer;
  if (name->length + length < SANDBOX_TEXT_SIZE)
    memcpy(name->bytes + name->length, part, length);
  name->length += length;
}

/* Answers with the symbol if it is not a mangled name, and with nothing if the name is too long. */
static void demangle_unguarded(const char *symbol, char answer[SANDBOX_TEXT_SIZE]) {
  /* Rust's older names look like C++'s. Only their hash tells the instances of a generic apart. */
  int rust_options = starts_with(symbol, "_Z") ? DMGL_VERBOSE : 0;
  /* The limit on recursion would refuse every name of over 1,024 characters. */
  int cxx_options = DMGL_PARAMS | DMGL_NO_RECURSE_LIMIT;
  struct name_buffer name = {.bytes = answer};
  bool done = rust_demangle_callback(symbol, rust_options, append, &name);
  if (!done) {
    name.length = 0;
    done = cplus_demangle_v3_callback(symbol, cxx_options, append, &name);
  }
  if (!done) {
    name.length = 0;
    append(symbol, strlen(symbol), &name);
  }
  answer[name.length < SANDBOX_TEXT_SIZE ? name.length : 0] = '\0';
}

static struct os_mutex lock;
static struct os_sandbox sandbox = {.function = demangle_unguarded, .most_ms = MOST_MS_FOR_A_NAME};
static unsigned failures;

__attribute__((destructor)) static void stop_sandbox(void) {
  os_sandbox_stop(&sandbox);
}

/* Whether it begins as a mangled name of C++ or Rust does. */
static bool looks_mangled(const char *symbol) {
  return starts_with(symbol, "_Z") || starts_with(symbol, "_R");
}

static char *demangle_within_limit(const char *symbol, bool *past_limit) {
  static char answer[SANDBOX_TEXT_SIZE];
  os_mutex_lock(&lock);
  /* After many failures nothing more is tried, so a file of hostile names costs a second. */
  bool answered = failures < MOST_FAILURES && os_sandbox_call(&sandbox, symbol, answer);
  if (!answered)
    failures++;
  *past_limit = !answered || !*answer;
  char *name = must(strdup(*past_limit ? symbol : answer));
  os_mutex_unlock(&lock);
  return name;
}

const char *demangled_name(struct profile *profile, const char *symbol) {
  if (!looks_mangled(symbol))
    return symbol;
  const char *name = map_get(&profile->demangled, (uintptr_t)symbol);
  if (name)
    return name;
  /* A short symbol can have a long name. */
  bool past_limit = profile->demangled_bytes > limits_memory_allowed(profile);
  OWNED char *demangled = past_limit ? NULL : demangle_within_limit(symbol, &past_limit);
  name = demangled ? intern(&profile->strings, demangled) : symbol;
  map_put(&profile->demangled, (uintptr_t)symbol, (void *)name);
  profile->demangled_bytes += strlen(name);
  limits_pass(profile, LIMIT_DEMANGLING, past_limit);
  return name;
}
