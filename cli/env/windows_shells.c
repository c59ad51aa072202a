#include "cli/env/windows_shells.h"

#include <stdio.h>
#include <string.h>

static bool is_all_ascii(const struct recording_environment *environment) {
  FOR_EACH (assignment, environment->assignments)
    for (const char *at = assignment->value; *at; at++)
      if ((unsigned char)*at > '\x7f')
        return false;
  return true;
}

/* Without quotes, since a quote in the value would end them. */
static void print_set(const struct assignment *assignment) {
  OWNED char *one_line = printable(assignment->value);
  printf("@set %s=", assignment->name);
  for (const char *at = one_line; *at; at++)
    printf("%s%c", *at == '%' ? "%" : strchr("^&|<>()\"", *at) ? "^" : "", *at);
  fputs("\r\n", stdout);
}

/* cmd reads each line in the console's code page of that moment. */
void print_batch_file(const struct deployment *deployment) {
  bool needs_utf8 = !is_all_ascii(deployment->environment);
  if (needs_utf8)
    fputs("@for /f \"tokens=2 delims=:.\" %%p in ('chcp') do @set OLD_CODE_PAGE=%%p\r\n"
          "@chcp 65001 >nul\r\n",
          stdout);
  FOR_EACH (assignment, deployment->environment->assignments)
    print_set(assignment);
  if (needs_utf8)
    fputs("@chcp %OLD_CODE_PAGE% >nul\r\n@set OLD_CODE_PAGE=\r\n", stdout);
  fputs("@rem Save this as a .cmd file and call it. PowerShell needs --format powershell.\r\n"
        "@rem To check it, in the same prompt: gputap doctor\r\n",
        stdout);
}

/* In ASCII alone, since PowerShell reads a program's output in the console's code page. */
static void print_expandable(const char *text) {
  while (*text) {
    uint32_t character = next_character(&text);
    if (character < ' ' || character > '~')
      printf("$([char]::ConvertFromUtf32(0x%x))",
             character == INVALID_CHARACTER ? 0xfffdU : character);
    else
      printf("%s%c", strchr("\"$`", (int)character) ? "`" : "", (char)character);
  }
}

void print_powershell(const struct deployment *deployment) {
  FOR_EACH (assignment, deployment->environment->assignments) {
    printf("$env:%s = \"", assignment->name);
    print_expandable(assignment->value);
    puts("\"");
  }
  puts("# To check it, in the same shell: gputap doctor");
}
