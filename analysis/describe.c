#include "analysis/describe.h"

#include "base/files.h"
#include "merge/own_lines.h"
#include "support/exceptions.h"
#include "support/units.h"

#include <inttypes.h>

char *describe_process(const struct process *process) {
  const struct source *source = process->latest;
  const char *name = source->arguments.count ? base_name(source->arguments.items[0]) : "unknown";
  if (source->rank == GTAP_UNKNOWN)
    return format_text("process %" PRIu64 " (%s)", process->key.pid, name);
  return format_text("process %" PRIu64 " (%s, rank %" PRIu64 ")", process->key.pid, name,
                     source->rank);
}

char *describe_status(const struct api *api, int64_t status) {
  struct text text = {0};
  api_add_status(&text, api, status);
  return text_take(&text);
}

char *describe_failure(const struct failure *failure) {
  struct text text = {0};
  text_add(&text, "%s returned ", failure->key.function->name);
  api_add_status(&text, failure->key.api, failure->key.status);
  if (failure->count > 1)
    text_add(&text, " %s times", as_count(failure->count).text);
  return text_take(&text);
}

char *describe_command(const struct command *command) {
  if (command->kernel)
    return format_text("kernel %s", command->kernel);
  if (command->bytes == GTAP_UNKNOWN)
    return format_text("%s", command_kind_names[command->kind]);
  return format_text("%s of %s", command_kind_names[command->kind], as_bytes(command->bytes).text);
}

char *describe_count(uint64_t count, const char *one, const char *many) {
  return format_text("%s %s", as_count(count).text, plural(count, one, many));
}

static void add_sizes(struct text *text, const uint64_t sizes[3], const char *if_none) {
  if (sizes[0] == GTAP_UNKNOWN)
    text_add(text, "%s", if_none);
  for (size_t axis = 0; axis < 3 && sizes[axis] != GTAP_UNKNOWN; axis++)
    text_add(text, "%s%" PRIu64, axis ? "x" : "", sizes[axis]);
}

char *describe_sizes(const uint64_t sizes[3], const char *if_none) {
  struct text text = {0};
  add_sizes(&text, sizes, if_none);
  return text_take(&text);
}

char *describe_numbers(struct numbers *numbers) {
  enum { MOST_PARTS = 8 };
  struct text text = {0};
  size_t at = 0;
  numbers_sort(numbers);
  for (size_t parts = 0; at < numbers->count && parts < MOST_PARTS; at++, parts++) {
    uint64_t first = numbers->items[at];
    while (at + 1 < numbers->count && numbers->items[at + 1] - numbers->items[at] <= 1)
      at++;
    text_separate(&text, ", ");
    text_add(&text, "%" PRIu64, first);
    if (numbers->items[at] > first)
      text_add(&text, "-%" PRIu64, numbers->items[at]);
  }
  text_add(&text, "%s", at < numbers->count ? " and more" : "");
  return text_take(&text);
}

char *describe_group(const struct row_key *key) {
  if (key->line)
    return describe_line(key->line);
  static const struct shape no_shape;
  struct text text = {0};
  if (key->process && key->process->latest->rank != GTAP_UNKNOWN)
    text_add(&text, "rank %" PRIu64 " ", key->process->latest->rank);
  if (key->process)
    text_add(&text, "%s:%" PRIu64, key->process->latest->host, key->process->key.pid);
  if (key->range)
    text_add(&text, "%s", key->range);
  if (key->host)
    text_add(&text, "%s", key->host);
  if (key->device)
    text_add(&text, "#%zu %s", key->device->number, or_unknown(key->device->name));
  if (key->variant)
    text_add(&text, "%s", key->variant->label);
  if (memcmp(&key->shape, &no_shape, sizeof no_shape) != 0) {
    add_sizes(&text, key->shape.global, "none");
    text_add(&text, " / ");
    add_sizes(&text, key->shape.local, "auto");
  }
  return text.bytes;
}

char *describe_alignment(const struct profile *profile) {
  uint64_t worst[2] = {0};
  const struct machine *unknown = NULL;
  struct text corrected = {0};
  if (profile->machines.entries.count < 2)
    return NULL;
  FOR_EACH (entry, profile->machines.entries) {
    const struct machine *machine = *entry;
    if (machine->wall_error_ns == GTAP_UNKNOWN)
      unknown = machine;
    worst[1] = MAX(worst[1], MIN(worst[0], machine->wall_error_ns));
    worst[0] = MAX(worst[0], machine->wall_error_ns);
    if (machine->correction_ns)
      text_add(&corrected, " %s was moved by %s%s.", machine->host,
               machine->correction_ns < 0 ? "-" : "+",
               as_time((uint64_t)llabs(machine->correction_ns)).text);
  }
  OWNED char *corrections = text_take(&corrected);
  if (unknown)
    return format_text("Hosts are aligned by their wall clocks, with an unknown error: %s did not "
                       "say that it is synchronised.%s",
                       unknown->host, corrections);
  return format_text(
      "Hosts are aligned by their wall clocks, to within %s by their time services' account.%s",
      as_time(worst[0] + worst[1]).text, corrections);
}

bool failure_is_an_answer(const struct failure *failure) {
  const struct function *function = failure->key.function;
  return function->traits & (GTAP_FINDS_DEVICES | GTAP_CHATTY | GTAP_INNER) ||
         runtime_has_query(failure->first.source->runtime, function->name);
}

struct strings describe_local_settings(const struct profile *profile) {
  enum { MOST_SENTENCES = 8 };
  struct strings sentences = {0};
  FOR_EACH (source, profile->sources)
    FOR_EACH (note, (*source)->notes)
      if (strcmp(note->name, GTAP_NOTE_LOCAL_SETTINGS) == 0)
        strings_add(&sentences, note->text);
  strings_sort(&sentences);
  size_t more = sentences.count - MIN(sentences.count, MOST_SENTENCES);
  while (sentences.count > MOST_SENTENCES)
    free(sentences.items[--sentences.count]);
  if (more)
    APPEND(sentences, format_text("Further notes on local settings: %s.", as_count(more).text));
  return sentences;
}

char *describe_signal(const struct ending *ending) {
  return ending->status == GTAP_UNKNOWN ? format_text("%s", as_signal((int)ending->signal).text)
                                        : describe_exit_code(ending->status);
}
