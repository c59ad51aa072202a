#include "base/os/terminal.h"

#include "base/environment.h"
#include "base/files.h"
#include "base/os/clocks.h"
#include "base/os/windows/console.h"
#include "base/os/windows/win32.h"

#include <io.h>

#define TAKE_SCREEN "\033[?1049h\033[?25l\033[?7l"
#define GIVE_SCREEN "\033[?7h\033[?25h\033[?1049l"

static struct {
  UINT code_page; /* 0 while the console is not taken */
  HANDLE output;
  DWORD mode;
} found;

static struct {
  bool reads_keys;
  DWORD keyboard;
} screen;

static HANDLE handle_of_stream(FILE *stream) {
  return (HANDLE)_get_osfhandle(_fileno(stream)); // NOLINT(performance-no-int-to-ptr)
}

void console_take(void) {
  FILE *const streams[] = {stdout, stderr};
  for (size_t at = 0; at < COUNT_OF(streams) && !found.code_page; at++) {
    found.output = handle_of_stream(streams[at]);
    if (!GetConsoleMode(found.output, &found.mode))
      continue;
    found.code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    SetConsoleMode(found.output, found.mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
}

void console_give_back(void) {
  UINT code_page = EXCHANGE(found.code_page, 0);
  if (code_page) {
    SetConsoleOutputCP(code_page);
    SetConsoleMode(found.output, found.mode);
  }
}

/* A console that knows no escape sequences is written to as a file is. */
bool os_is_terminal(FILE *stream) {
  DWORD mode = 0;
  return GetConsoleMode(handle_of_stream(stream), &mode) &&
         mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING;
}

bool os_is_regular_file(FILE *stream) {
  return GetFileType(handle_of_stream(stream)) == FILE_TYPE_DISK;
}

bool os_is_in_foreground(FILE *terminal) {
  (void)terminal;
  return true;
}

/* What reads a pipe takes its bytes in a code page of its own, unless it names a locale as Git's
 * bash does. */
bool os_terminal_reads_utf8(void) {
  const char *locale = variable_or("LC_ALL", variable_or("LANG", ""));
  return (os_is_terminal(stdout) && os_is_terminal(stderr)) || ends_with(locale, "UTF-8");
}

struct terminal_size os_terminal_size(FILE *terminal) {
  CONSOLE_SCREEN_BUFFER_INFO buffer;
  if (!GetConsoleScreenBufferInfo(handle_of_stream(terminal), &buffer))
    return (struct terminal_size){0};
  SMALL_RECT window = buffer.srWindow;
  return (struct terminal_size){(unsigned)(window.Bottom - window.Top + 1),
                                (unsigned)(window.Right - window.Left + 1)};
}

/* In this mode, Ctrl-C is a key like any other. */
void os_screen_take(void) {
  screen.reads_keys = GetConsoleMode(handle_of_stream(stdin), &screen.keyboard) &&
                      SetConsoleMode(handle_of_stream(stdin), ENABLE_WINDOW_INPUT);
  fputs(TAKE_SCREEN, stdout);
}

void os_screen_give_back(void) {
  fputs(GIVE_SCREEN, stdout);
  fflush(stdout);
  if (screen.reads_keys)
    SetConsoleMode(handle_of_stream(stdin), screen.keyboard);
}

bool os_screen_wait(uint64_t ns) {
  HANDLE keys = handle_of_stream(stdin);
  uint64_t until = os_steady_ns() + ns;
  for (uint64_t now; (now = os_steady_ns()) < until;) {
    DWORD left_ms = (DWORD)MIN((until - now) / NS_PER_MS + 1, INFINITE - 1);
    INPUT_RECORD input = {0};
    if (!screen.reads_keys)
      Sleep(left_ms);
    else if (WaitForSingleObject(keys, left_ms) == WAIT_OBJECT_0 &&
             !ReadConsoleInputW(keys, &input, 1, &(DWORD){0}))
      return false;
    wchar_t key = input.EventType == KEY_EVENT ? input.Event.KeyEvent.uChar.UnicodeChar : 0;
    if (key && wcschr(L"qQ\3", key))
      return false;
    if (input.EventType == WINDOW_BUFFER_SIZE_EVENT)
      break;
  }
  return true;
}
