/* The line must mean the same in $(...), where the shell only splits it into words, and under
 * `eval`, where it also removes quotes. So it has no quotes, unless a directory leaves no choice.
 */
#include "cli/env/engines.h"

#include "base/files.h"
#include "base/os/directories.h"
#include "cli/command.h"
#include "options/escaped.h"
#include "support/quoting.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

struct engine_line {
  bool is_csv; /* Apptainer reads --env as a line of CSV; all read --mount so */
  bool needs_eval;
  struct strings words;
};

/* Wildcards may stay, because no file's name begins as these words do. */
static bool is_plain(char letter, bool in_csv) {
  return isalnum((unsigned char)letter) || (unsigned char)letter > '\x7f' ||
         strchr("_-+=./:@%*?[]!^#", letter) || (letter == ',' && !in_csv);
}

/* A shell leaves braces alone unless they hold a list or a range. */
static bool is_plain_text(const char *text, bool in_csv) {
  bool braces_are_plain = !strchr(text, ',') && !strstr(text, "..");
  for (const char *at = text; *at; at++)
    if (!is_plain(*at, in_csv) && !(strchr("{}", *at) && braces_are_plain))
      return false;
  return true;
}

static char *csv_cell(const char *name, const char *value) {
  if (!strpbrk(value, ",\"\r\n"))
    return format_text("%s=%s", name, value);
  struct text cell = {0};
  text_add(&cell, "\"%s=", name);
  for (; *value; value++)
    text_add(&cell, "%s%c", *value == '"' ? "\"" : "", *value);
  text_add(&cell, "\"");
  return text_take(&cell);
}

/* Relative only where that avoids quotes, since Docker took no such path before version 23. */
static char *mount_source(const char *path) {
  OWNED char *here = is_plain_text(path, true) ? NULL : os_current_directory();
  const char *rest = here && starts_with(path, here) ? path + strlen(here) : NULL;
  bool helps = rest && (*rest == '/' || !*rest) && is_plain_text(rest, true);
  return helps ? format_text(".%s", rest) : format_text("%s", path);
}

static void add_mount(struct engine_line *line, const struct mount *mount) {
  OWNED char *source = mount_source(mount->on_host);
  OWNED char *cell = csv_cell("source", source);
  line->needs_eval |= !is_plain_text(source, true) || strchr(source, '{');
  strings_add(&line->words, "--mount");
  APPEND(line->words, format_text("type=bind,%s,destination=%s%s", cell, mount->inside,
                                  mount->is_written ? "" : ",ro"));
}

static char *escaped_assignment(const struct assignment *assignment, bool in_csv) {
  struct text word = {0};
  text_add(&word, "%s" ESCAPED_SUFFIX "=", assignment->name);
  for (const char *at = assignment->value; *at; at++)
    text_add(&word, is_plain(*at, in_csv) && *at != '%' ? "%c" : "%%%02X", (unsigned char)*at);
  return text_take(&word);
}

static void add_variable(struct engine_line *line, const struct assignment *assignment) {
  strings_add(&line->words, "--env");
  if (!line->needs_eval && !is_plain_text(assignment->value, line->is_csv))
    APPEND(line->words, escaped_assignment(assignment, line->is_csv));
  else if (line->is_csv)
    APPEND(line->words, csv_cell(assignment->name, assignment->value));
  else
    APPEND(line->words, format_text("%s=%s", assignment->name, assignment->value));
}

static void print_line(const struct engine_line *line) {
  FOR_EACH (word, line->words) {
    OWNED char *quoted = line->needs_eval ? quoted_word(*word, FAMILY_LINUX) : NULL;
    printf("%s%s", word > line->words.items ? " " : "", quoted ? quoted : *word);
  }
  putchar('\n');
  fflush(stdout);
}

/* Standard output has the options alone, so that it can go into a command line. */
void print_engine_options(const struct deployment *deployment) {
  const char *engine = deployment->format;
  bool is_apptainer = strcmp(engine, "apptainer") == 0;
  struct engine_line line = {.is_csv = is_apptainer};
  struct text written = {0};
  add_mount(&line, &(struct mount){.on_host = deployment->prefix, .inside = CONTAINER_PREFIX});
  FOR_EACH (mount, deployment->mounts) {
    add_mount(&line, mount);
    if (!mount->is_written)
      continue;
    /* An engine mounts nothing that does not exist, and says so itself if this fails. */
    make_directories(mount->on_host);
    text_separate(&written, " and ");
    text_add_quoted(&written, mount->on_host, FAMILY_LINUX);
  }
  FOR_EACH (assignment, deployment->environment->assignments)
    add_variable(&line, assignment);
  print_line(&line);
  if (line.needs_eval)
    say("a directory's name needs quotes, which $(...) alone does not remove. Write: "
        "eval \"%s %s $(gputap env ...) IMAGE\"",
        engine, is_apptainer ? "exec" : "run");
  say("%s must be writable by the container's user. To check from inside: %s %s", written.bytes,
      engine,
      is_apptainer ? "exec OPTIONS IMAGE " DOCTOR_INSIDE
                   : "run --rm OPTIONS --entrypoint " CONTAINER_PREFIX "/bin/gputap IMAGE doctor");
  free(written.bytes);
  strings_free(&line.words);
}
