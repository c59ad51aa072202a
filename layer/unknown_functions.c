#include "layer/unknown_functions.h"

#include "layer/commands.h"
#include "layer/lock.h"
#include "recorder/guest.h"
#include "recorder/libraries.h"
#include "recorder/limits.h"

#include <stdio.h>

enum { NOTE_SIZE = 160 };

static struct unknown_function {
  any_function real;
  char note[NOTE_SIZE];
  bool is_noted;
} functions[MOST_UNKNOWN_FUNCTIONS];

static void forget_notes(void) {
  for (size_t slot = 0; slot < COUNT_OF(functions); slot++)
    functions[slot].is_noted = false;
}
AFTER_FORK(forget_notes);

static void see_call(struct unknown_function *function) {
  uint64_t now = 0;
  if (!LOAD_RELAXED(function->is_noted) && writer_if_recording(&now) &&
      !EXCHANGE(function->is_noted, true))
    recorder_note(GTAP_NOTE_WORK_UNKNOWN, function->note);
  commands_skip();
  commands_collect_finished(); /* the call may have been a blocking one */
}

/* OpenCL's parameters and results are integers and pointers, which take a word each. So a forwarder
 * passes on more words than any function has parameters, and the function ignores the rest. */
#define SIX(type, row) type row##0, type row##1, type row##2, type row##3, type row##4, type row##5
#define WORDS(type) SIX(type, a), SIX(type, b), SIX(type, c), SIX(type, d)

#define DEFINE_FORWARDER(slot)                                                                     \
  static uintptr_t forward_##slot(WORDS(uintptr_t)) {                                              \
    uintptr_t result = ((uintptr_t(*)(WORDS(uintptr_t)))functions[slot].real)(WORDS());            \
    KEEPING_ERRNO(see_call(&functions[slot]));                                                     \
    return result;                                                                                 \
  }
#define FORWARDER(slot) (any_function) forward_##slot,
/* clang-format off */
#define EACH_SLOT(DO)                                                                              \
  DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7)                                                  \
  DO(8) DO(9) DO(10) DO(11) DO(12) DO(13) DO(14) DO(15)
/* clang-format on */

EACH_SLOT(DEFINE_FORWARDER)
static const any_function forwarders[] = {EACH_SLOT(FORWARDER)};
static_assert(COUNT_OF(forwarders) == COUNT_OF(functions), "each has a forwarder");

void *unknown_function_watch(const char *name, void *real) {
  any_function forwarder = NULL;
  if (!layer_lock())
    return real;
  for (size_t slot = 0; !forwarder && slot < COUNT_OF(functions); slot++) {
    struct unknown_function *function = &functions[slot];
    if (!function->real) {
      function->real = function_at(real);
      snprintf(function->note, NOTE_SIZE, "it called %s, which gputap cannot record", name);
    }
    if (function->real == function_at(real))
      forwarder = forwarders[slot];
  }
  layer_unlock();
  if (!forwarder)
    limit_passed(LIMIT_UNKNOWN_FUNCTIONS);
  return forwarder ? address_of(forwarder) : real;
}
