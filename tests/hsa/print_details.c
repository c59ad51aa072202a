/* `print_details RESULTS` prints what the HSA collector recorded beyond times, before any report
 * has summed it up. Kept code goes into the files code-0, code-1 and so on. */
#include "merge/code.h"
#include "merge/stream/walk.h"

#include <stdio.h>

static void print_command(void *context, const struct event *event) {
  (void)context;
  const struct command *command = event->command;
  if (gtap_is_transfer(command->kind))
    printf("copy %lu %d\n", command->bytes, command->pageable);
  if (command->blocking)
    printf("blocking %s\n", command->name);
  if (!command->kernel)
    return;
  printf("kernel %lu", command->shape.global[0]);
  for (size_t at = 0; at < command->reading_count; at++)
    printf(" %s=%.17g", command_readings(command)[at].counter->name,
           command_readings(command)[at].value);
  printf("\n");
}

int main(int count, char **arguments) {
  struct strings inputs = {0};
  struct profile profile;
  strings_add(&inputs, arguments[count - 1]);
  bool opened = profile_open(&profile, &inputs, NULL);
  if (opened)
    walk_once(&profile, &QUERY_ALL, (struct pass){.take = {[EVENT_COMMAND] = print_command}});
  FOR_EACH (source, profile.sources)
    FOR_EACH (note, (*source)->notes)
      printf("%s %s\n", note->name, note->text);
  FOR_EACH (entry, profile.counters.entries) {
    const struct counter *counter = *entry;
    printf("counter %s %s %lu %lu\n", counter->name, counter->unit, counter->meaning,
           counter->bytes_each);
  }
  for (size_t at = 0; at < profile.code.entries.count; at++) {
    const struct code *code = profile.code.entries.items[at];
    OWNED char *name = format_text("code-%zu", at);
    OWNED char *bytes = code_load(code);
    FILE *file = fopen(name, "w");
    fwrite(bytes, 1, code->length, file);
    fclose(file);
  }
  profile_close(&profile);
  strings_free(&inputs);
  return !opened;
}
