/* Stands in for rocprofiler-register 0.6; or, WITHOUT_REPLAY, for one that cannot offer a table a
 * second time. */
#include "base/environment.h"
#include "recorder/libraries.h"
#include "tests/hsa/rocprofiler/rocprofiler.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef __typeof__(rocprofiler_set_api_table) receiver;

static struct entry {
  const char *name;
  uint64_t instance;
  void *tables[3];
  uint64_t count;
  uint32_t version;
  bool delivered;
} entries[32];
static size_t entry_count;
static bool busy;

static bool is_tool_wanted(void) {
  const char *forced = variable_or("ROCPROFILER_REGISTER_FORCE_LOAD", "");
  return dlsym(RTLD_DEFAULT, "rocprofiler_configure") ||
         (*forced ? *forced != '0'
                  : *variable_or("ROCPROFILER_REGISTER_LIBRARY", "") ||
                        *variable_or("ROCP_TOOL_LIBRARIES", ""));
}

/* A receiver, once found, is used even when no tool is wanted any more. One that had to be opened
 * is never replaced. */
static receiver *find_receiver(void) {
  static void *library;
  static void *found;
  if (!library && is_tool_wanted()) {
    const char *name = variable_or("ROCPROFILER_REGISTER_LIBRARY", "librocprofiler-sdk.so");
    found = dlsym(RTLD_DEFAULT, "rocprofiler_set_api_table");
    if (!found && ((library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD)) ||
                   (library = dlopen(name, RTLD_LAZY | RTLD_GLOBAL))))
      found = dlsym(library, "rocprofiler_set_api_table");
    if (!found) {
      fprintf(stderr, "stand-in: no receiver in %s\n", name);
      abort();
    }
  }
  return (receiver *)function_at(found);
}

static int offer(struct entry *entry) {
  receiver *receive = find_receiver();
  if (!receive)
    return NO_TOOLS;
  if (receive(entry->name, entry->version, entry->instance, entry->tables, entry->count))
    return RECEIVER_FAILED;
  entry->delivered = true;
  return SUCCESS;
}

int rocprofiler_register_library_api_table(const char *name, uint32_t (*import)(void),
                                           uint32_t version, void **tables, uint64_t count,
                                           uint64_t *id) {
  (void)import;
  if (*variable_or("ROCPROFILER_REGISTER_ENABLED", "1") == '0')
    return NO_TOOLS;
  if (EXCHANGE(busy, true))
    return DEADLOCK;
  struct entry entry = {.name = name, .version = version, .count = count};
  memcpy(entry.tables, tables, count * sizeof *tables);
  for (size_t at = 0; at < entry_count; at++)
    entry.instance += strcmp(entries[at].name, name) == 0;
  *id = entry_count++;
  entries[*id] = entry;
  int status = offer(&entries[*id]);
  STORE_RELEASE(busy, false);
  return status;
}

#ifndef WITHOUT_REPLAY
static int replay(bool all) {
  if (EXCHANGE(busy, true))
    return DEADLOCK;
  bool failed = false;
  for (size_t at = 0; at < entry_count && !failed; at++)
    failed = (all || !entries[at].delivered) && offer(&entries[at]) == RECEIVER_FAILED;
  STORE_RELEASE(busy, false);
  return failed ? RECEIVER_FAILED : SUCCESS;
}

int rocprofiler_register_invoke_nonpropagated_registrations(void) {
  return replay(false);
}

int rocprofiler_register_invoke_all_registrations(void) {
  return replay(true);
}
#endif
