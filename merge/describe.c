#include "merge/describe.h"

#include "base/files.h"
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

char *describe_command(const struct command_event *command) {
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

char *describe_group(const struct row_key *key) {
  static const struct shape no_shape;
  struct text text = {0};
  if (key->process && key->process->latest->rank != GTAP_UNKNOWN)
    text_add(&text, "rank %" PRIu64 " ", key->process->latest->rank);
  if (key->process)
    text_add(&text, "%s:%" PRIu64, key->process->latest->host, key->process->key.pid);
  if (key->host)
    text_add(&text, "%s", key->host);
  if (key->device)
    text_add(&text, "#%zu %s", key->device->number, or_unknown(key->device->name));
  if (memcmp(&key->shape, &no_shape, sizeof no_shape) != 0) {
    add_sizes(&text, key->shape.global, "none");
    text_add(&text, " / ");
    add_sizes(&text, key->shape.local, "auto");
  }
  return text.bytes;
}

void add_failures(struct diagnosis *diagnosis, const struct totals *totals) {
  for (size_t at = 0; at < MIN(totals->failures.entries.count, REMEMBERED); at++) {
    const struct failure *failure = totals->failures.entries.items[at];
    OWNED char *what = describe_failure(failure);
    OWNED char *who = describe_process(failure->first.source->process);
    diagnosis_add_evidence(diagnosis, "%s, first at %s in %s", what,
                           as_time((uint64_t)MAX(failure->first.start, 0)).text, who);
  }
}
