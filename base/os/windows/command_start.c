#include "base/os/command_start.h"

#include "base/os/processes.h"
#include "base/os/windows/console.h"
#include "base/os/windows/sandbox_child.h"
#include "base/os/windows/win32.h"

#include <fcntl.h>
#include <io.h>

enum { BUFFER_BYTES = 1 << 16 };

const bool os_shell_expands_patterns = false;

/* They last as long as the process. */
static char **read_words(void) {
  size_t length = 0;
  char *texts = os_process_arguments(0, &length);
  char **words = pointers_into(texts, length);
  if (!words)
    exit(EXIT_FAILURE);
  return words;
}

static void finish_output(void) {
  fflush(stdout);
  fflush(stderr);
  console_give_back();
}

static BOOL WINAPI give_console_back(DWORD event) {
  (void)event;
  console_give_back();
  return FALSE;
}

/* Unbuffered, a console would get each byte of a character by itself. */
static void prepare_streams(void) {
  FILE *const streams[] = {stdin, stdout, stderr};
  for (size_t at = 0; at < COUNT_OF(streams); at++) {
    _setmode(_fileno(streams[at]), _O_BINARY);
    setvbuf(streams[at], NULL, _IOFBF, BUFFER_BYTES);
  }
  console_take();
  atexit(finish_output);
  SetConsoleCtrlHandler(give_console_back, TRUE);
}

char **os_start_command(char **arguments) {
  if (arguments[0] && arguments[1] && arguments[2] && strcmp(arguments[1], SANDBOX_SUBCOMMAND) == 0)
    sandbox_serve(arguments[2]);
  prepare_streams();
  return read_words();
}
