#include "report/source_text.h"

#include "base/files.h"
#include "base/os/files.h"
#include "base/os/machine.h"
#include "base/os/paths.h"
#include "base/redaction.h"

enum { LARGEST_SOURCE = 16 << 20, LONGEST_TEXT = 200, LONGEST_LINE = 4096 };

/* A result file may be a stranger's, and name any file. */
static bool is_source_code(const char *path, const char *content) {
  static const char *const suffixes[] = {"*.py",  "*.py[wx]", "*.[ch]",      "*.cc",  "*.[ch]pp",
                                         "*.hh",  "*.[ch]xx", "*.cu",        "*.cuh", "*.hip",
                                         "*.inl", "*.[fF]",   "*.[fF][09]?", "*.rs",  "*.go"};
  for (size_t at = 0; at < COUNT_OF(suffixes); at++)
    if (os_pattern_matches(suffixes[at], path))
      return true;
  return starts_with(content, "#!") && memmem(content, strcspn(content, "\n"), "python", 6);
}

static bool was_recorded_here(const struct profile *profile) {
  char host[sizeof profile->sources.items[0]->header.host];
  uint8_t boot_id[16];
  os_host_name(host, sizeof host);
  os_boot_id(boot_id);
  FOR_EACH (source, profile->sources)
    if (strcmp((*source)->host, host) == 0 ||
        memcmp((*source)->header.boot_id, boot_id, sizeof boot_id) == 0)
      return true;
  return false;
}

/* A file that was edited after the build has other lines than the binary. */
static bool is_unchanged(const struct profile *profile, const struct frame *frame) {
  struct file_status source;
  struct file_status binary;
  if (!os_path_status(frame->file, &source) || !source.is_regular || source.size > LARGEST_SOURCE ||
      source.modified_ns > profile->origin_wall_ns)
    return false;
  return !frame->library || os_names_a_host(frame->library) ||
         !os_path_status(frame->library, &binary) || source.modified_ns <= binary.modified_ns;
}

static const char *start_of_line(const char *text, unsigned number) {
  for (unsigned at = 1; text && at < number; at++)
    text = (text = strchr(text, '\n')) ? text + 1 : NULL;
  return text;
}

/* It is cut after the redaction, which needs to see a value's end. */
static char *shown_part(const char *line) {
  line += strspn(line, " \t");
  size_t length = strcspn(line, "\r\n");
  while (length && strchr(" \t", line[length - 1]))
    length--;
  if (!length || length > LONGEST_LINE)
    return NULL;
  OWNED char *whole = must(strndup(line, length));
  for (char *tab = whole; (tab = strchr(tab, '\t'));)
    *tab = ' ';
  OWNED char *text = must(redact_source(whole));
  const char *end = text;
  for (size_t count = 0; *end && count < LONGEST_TEXT; count++)
    next_character(&end);
  return format_text("%.*s%s", (int)(end - text), text, *end ? "..." : "");
}

char *source_text_of(const struct profile *profile, const struct own_line *line) {
  const struct frame *frame = line ? &line->frame : NULL;
  if (!frame || !frame->file || !frame->line || !os_is_absolute(frame->file) ||
      os_names_a_host(frame->file) || !was_recorded_here(profile) || !is_unchanged(profile, frame))
    return NULL;
  OWNED char *content = read_file(frame->file, LARGEST_SOURCE, NULL);
  OWNED char *real_path = os_real_path(frame->file);
  if (!content || !real_path || !is_source_code(real_path, content))
    return NULL;
  const char *start = start_of_line(skip_byte_order_mark(content), frame->line);
  return start ? shown_part(start) : NULL;
}
