/* What programs do that is particular to Windows. None of it needs OpenCL. */
#include "base/os/environment.h"
#include "base/os/windows/command_line.h"
#include "base/os/windows/win32.h"
#include "tests/programs/scenario.h"

#include <fcntl.h>

static void print_text(const char *key, const char *text) {
  _setmode(_fileno(stdout), _O_BINARY);
  printf("%s %s\n", key, text ? text : "(not set)");
}

/* Prints the rest of its command line as it came. */
SCENARIO(line) {
  FREED char *line = narrow(GetCommandLineW());
  print_text("line", command_line_from(line, 2));
}

/* Prints its arguments as the C library splits them. */
SCENARIO(words) {
  for (; *arguments; arguments++)
    print_text("word", *arguments);
}

SCENARIO(variables) {
  for (; *arguments; arguments++)
    print_text(*arguments, os_variable(*arguments));
}

SCENARIO(exits) {
  ExitProcess((UINT)strtoul(arguments[0], NULL, 0));
}

SCENARIO(raises) {
  RaiseException(strtoul(arguments[0], NULL, 0), EXCEPTION_NONCONTINUABLE, 0, NULL);
}

SCENARIO(ends) {
  end_by(arguments[0]);
}

SCENARIO(copies_input) {
  for (int byte; (byte = getchar()) != EOF;)
    putchar(byte);
}

/* starts waits|ignores|leaves COMMAND...: only with the first does it exit as the command did. */
SCENARIO(starts) {
  FREED char *line = narrow(GetCommandLineW());
  FREED wchar_t *rest = widen(command_line_from(line, 3));
  PROCESS_INFORMATION child;
  DWORD status = 0;
  OK(!CreateProcessW(NULL, rest, NULL, NULL, TRUE, 0, NULL, NULL,
                     &(STARTUPINFOW){.cb = sizeof(STARTUPINFOW)}, &child));
  if (strcmp(arguments[0], "leaves") != 0)
    WaitForSingleObject(child.hProcess, INFINITE);
  if (strcmp(arguments[0], "waits") == 0)
    GetExitCodeProcess(child.hProcess, &status);
  ExitProcess(status);
}

/* As Task Manager does. */
SCENARIO(terminates) {
  HANDLE process = OpenProcess(PROCESS_TERMINATE, FALSE, (DWORD)number(arguments[0]));
  OK(!TerminateProcess(process, EXIT_FAILURE));
}
