#include "support/exceptions.h"

#include "support/text.h"

#include <inttypes.h>

enum code_kind { CODE_CRASH, CODE_LOADER, CODE_OTHER };

static const struct known_code {
  uint32_t code;
  enum code_kind kind;
  const char *name;
} known_codes[] = {
    {0x80000002, CODE_CRASH, "a misaligned access"},
    {0x80000003, CODE_CRASH, "a breakpoint"},
    {0xC0000005, CODE_CRASH, "an access violation"},
    {0xC0000006, CODE_CRASH, "a page that could not be read in"},
    {0xC000001D, CODE_CRASH, "an illegal instruction"},
    {0xC000008E, CODE_CRASH, "a floating-point division by zero"},
    {0xC0000090, CODE_CRASH, "an invalid floating-point operation"},
    {0xC0000094, CODE_CRASH, "an integer division by zero"},
    {0xC0000095, CODE_CRASH, "an integer overflow"},
    {0xC0000096, CODE_CRASH, "a privileged instruction"},
    {0xC00000FD, CODE_CRASH, "a stack overflow"},
    {0xC0000374, CODE_CRASH, "a corrupted heap"},
    {0xC0000409, CODE_CRASH, "abort() or a failed security check"},
    {0xC0000417, CODE_CRASH, "an invalid argument to the C library"},
    {0xC0000420, CODE_CRASH, "a failed assertion"},
    {0xC0000602, CODE_CRASH, "a fail-fast exception"},
    {0xE0434352, CODE_CRASH, "an unhandled .NET exception"},
    {0xE06D7363, CODE_CRASH, "an unhandled C++ exception"},
    {0xC000007B, CODE_LOADER, "a DLL that is damaged or for another processor"},
    {0xC0000135, CODE_LOADER, "a missing DLL"},
    {0xC0000138, CODE_LOADER, "a DLL that lacks a numbered function"},
    {0xC0000139, CODE_LOADER, "a DLL that lacks a function"},
    {0xC0000142, CODE_LOADER, "a DLL that failed to start"},
    {CODE_OF_CTRL_C, CODE_OTHER, "Ctrl-C"},
};

/* Windows' own errors begin so. A program's exit(-1) does not. */
static bool is_system_error(uint64_t code) {
  return code >> 24 == 0xC0;
}

static struct known_code look_up(uint64_t code) {
  for (size_t at = 0; at < COUNT_OF(known_codes); at++)
    if (known_codes[at].code == code)
      return known_codes[at];
  return is_system_error(code) ? (struct known_code){0, CODE_CRASH, "an exception"}
                               : (struct known_code){0, CODE_OTHER, NULL};
}

bool is_crash_code(uint64_t code) {
  return look_up(code).kind == CODE_CRASH;
}

bool is_loader_code(uint64_t code) {
  return look_up(code).kind == CODE_LOADER;
}

char *describe_exit_code(uint64_t code) {
  const char *name = look_up(code).name;
  if (name)
    return format_text("%s (0x%08" PRIX64 ")", name, code);
  bool is_small = (int32_t)code > INT16_MIN;
  return is_small ? format_text("%" PRId32, (int32_t)code) : format_text("0x%08" PRIX64, code);
}
