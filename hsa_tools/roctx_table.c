/* ROCTX, HSA, HIP and others hand their tables to rocprofiler-register, which passes them on to one
 * receiver, and keeps that receiver for good. The place is meant for rocprofiler-sdk. So gputap
 * takes it only while there is no sign of the SDK, and from then on passes on all that the SDK
 * would have got. */
#include "hsa_tools/roctx_table.h"

#include "base/environment.h"
#include "recorder/guest.h"
#include "recorder/libraries.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define RECEIVER "rocprofiler_set_api_table"
#define RECEIVER_VARIABLE "ROCPROFILER_REGISTER_LIBRARY"
#define REGISTER "rocprofiler_register_library_api_table"
#define SDK "librocprofiler-sdk.so"

typedef int receiver(const char *name, uint64_t version, uint64_t instance, void **tables,
                     uint64_t count);
EXPORTED receiver rocprofiler_set_api_table;

/* A table that is accepted counts as delivered, and HSA then skips HSA_TOOLS_LIB. A refusal leaves
 * all as it would be with no receiver, but ends a replay, and makes ROCTX print a warning. */
enum { ACCEPTED, REFUSED };
enum { MOST_OWED = 64 };

struct offer {
  const char *name;
  uint64_t version;
  uint64_t instance;
  void **tables;
  uint64_t count;
};

static struct roctx_table *taken;
static pthread_t asker;
static bool asks_by_replay;
/* What had to be accepted for the replay to reach ROCTX's table. A cleared name is a debt paid. */
static struct offer owed[MOST_OWED];
static size_t owed_count;

static Dl_info library_at(const void *address) {
  Dl_info library = {0};
  return address && dladdr(address, &library) ? library : (Dl_info){0};
}

static bool is_ours(const void *address) {
  return library_at(address).dli_fbase == library_at(&taken).dli_fbase;
}

struct roctx_search {
  const char *name;
  void *found;
};

static bool look_beside_register(void *library, const char *path, void *context) {
  (void)path;
  struct roctx_search *search = context;
  search->found = dlsym(library, REGISTER) ? dlsym(library, search->name) : NULL;
  return search->found && !is_ours(search->found);
}

/* Somebody else's symbol, as rocprofiler-register sees it: a global one, or one that was loaded
 * together with a library that needs rocprofiler-register. */
static void *find_symbol(const char *name) {
  struct roctx_search search = {name, dlsym(RTLD_DEFAULT, name)};
  return (search.found && !is_ours(search.found)) || libraries_find(look_beside_register, &search)
             ? search.found
             : NULL;
}

static bool is_set(const char *variable) {
  return *variable_or(variable, "");
}

static bool is_on(const char *variable, bool otherwise) {
  const char *value = variable_or(variable, "");
  return *value ? !strchr("0fFnN", *value) && strcasecmp(value, "off") != 0 : otherwise;
}

static void *open_sdk(void) {
  const char *name = is_set(RECEIVER_VARIABLE) ? getenv(RECEIVER_VARIABLE) : SDK;
  void *library = dlopen(name, RTLD_LAZY | RTLD_GLOBAL);
  const char *neighbour = library ? NULL : library_at(find_symbol(REGISTER)).dli_fname;
  const char *slash = neighbour ? strrchr(neighbour, '/') : NULL;
  char *path = NULL;
  if (slash && asprintf(&path, "%.*s/%s", (int)(slash - neighbour), neighbour, name) >= 0) {
    library = dlopen(path, RTLD_LAZY | RTLD_GLOBAL);
    free(path);
  }
  return library;
}

/* The receiver that rocprofiler-register would choose now, or NULL. */
static receiver *rightful_receiver(void) {
  static void *chosen;
  void *found = LOAD_ACQUIRE(chosen);
  if (!found && (find_symbol("rocprofiler_configure") ||
                 is_on("ROCPROFILER_REGISTER_FORCE_LOAD",
                       is_set(RECEIVER_VARIABLE) || is_set("ROCP_TOOL_LIBRARIES")))) {
    found = find_symbol(RECEIVER);
    void *library = found ? NULL : open_sdk();
    if (library)
      found = dlsym(library, RECEIVER);
    if (found && is_ours(found))
      found = NULL;
    STORE_RELEASE(chosen, found);
  }
  dlerror();
  return (receiver *)function_at(found);
}

static bool is_roctx(const struct offer *offer) {
  return strcmp(offer->name, "roctx") == 0;
}

static int deliver(receiver *sdk, const struct offer *offer) {
  return sdk(offer->name, offer->version, offer->instance, offer->tables, offer->count);
}

/* Only a replay offers the taken table again. Unless that is one of all tables, it has skipped
 * those that are owed. */
static int pass_on(const struct offer *offer) {
  receiver *sdk = NULL;
  KEEPING_ERRNO(sdk = rightful_receiver());
  bool is_replay = offer->count && offer->tables[0] == LOAD_ACQUIRE(taken);
  if (!sdk)
    return is_roctx(offer) && !is_replay ? ACCEPTED : REFUSED;
  for (struct offer *debt = owed; debt < owed + owed_count; debt++) {
    if (is_replay && debt->name)
      deliver(sdk, debt);
    if (is_replay || debt->tables == offer->tables)
      debt->name = NULL;
  }
  return deliver(sdk, offer);
}

int rocprofiler_set_api_table(const char *name, uint64_t version, uint64_t instance, void **tables,
                              uint64_t count) {
  const struct offer offer = {name, version, instance, tables, count};
  if (!pthread_equal(LOAD_ACQUIRE(asker), pthread_self()))
    return pass_on(&offer);
  if (is_roctx(&offer) && count) {
    STORE_RELEASE(taken, (struct roctx_table *)tables[0]);
    return asks_by_replay ? REFUSED : ACCEPTED;
  }
  if (owed_count == MOST_OWED)
    return REFUSED;
  owed[owed_count++] = offer;
  return ACCEPTED;
}

/* rocprofiler-register aborts unless the path leads to a receiver, so that is tried first. */
static bool write_setting(char *setting, size_t size) {
  char resolved[PATH_MAX];
  const char *path = library_at(&taken).dli_fname;
  if (path && *path != '/')
    path = realpath(path, resolved);
  void *self = path ? dlopen(path, RTLD_LAZY | RTLD_NOLOAD) : NULL;
  return self && is_ours(dlsym(self, RECEIVER)) &&
         snprintf(setting, size, RECEIVER_VARIABLE "=%s", path) < (int)size;
}

/* setenv could free the list under another thread's getenv. So a longer copy stands in for it
 * during the call, and is kept afterwards for those who are still reading it. */
static void call_as_receiver(void (*call)(void *), void *library) {
  static char setting[PATH_MAX];
  static char **copy;
  char **original = environ;
  size_t count = 0;
  while (original && original[count])
    count++;
  if (!write_setting(setting, sizeof setting) || !(copy = calloc(count + 2, sizeof *copy)))
    return;
  copy[0] = setting;
  if (count)
    memcpy(copy + 1, original, count * sizeof *copy);
  STORE_RELEASE(asker, pthread_self());
  STORE_RELEASE(environ, copy);
  call(library);
  if (environ == copy && (!count || memcmp(copy + 1, original, count * sizeof *copy) == 0))
    STORE_RELEASE(environ, original);
  else
    unsetenv(RECEIVER_VARIABLE);
  STORE_RELEASE(asker, 0);
}

/* The library registers its table at its first call. This one has no other effect. */
static void make_first_call(void *library) {
  ((int (*)(uint64_t *))function_at(dlsym(library, "roctxGetThreadId")))(&(uint64_t){0});
}

static any_function replay_function(void *library) {
  return function_at(dlsym(library, "rocprofiler_register_invoke_nonpropagated_registrations"));
}

static void replay(void *library) {
  ((int (*)(void))replay_function(library))();
}

static bool is_place_free(char cause[ROCTX_CAUSE_SIZE]) {
  static const char *const symbols[] = {RECEIVER, "rocprofiler_configure",
                                        "rocprofiler_attach_set_api_table"};
  static const char *const variables[] = {RECEIVER_VARIABLE, "ROCP_TOOL_LIBRARIES",
                                          "ROCPROFILER_REGISTER_FORCE_LOAD"};
  const char *claimant = NULL;
  for (size_t at = 0; !claimant && at < COUNT_OF(symbols); at++)
    claimant = library_at(find_symbol(symbols[at])).dli_fname;
  for (size_t at = 0; !claimant && at < COUNT_OF(variables); at++)
    claimant = is_set(variables[at]) ? variables[at] : NULL;
  if (!claimant && is_on("ROCP_TOOL_ATTACH", false))
    claimant = "ROCP_TOOL_ATTACH";
  if (claimant)
    snprintf(cause, ROCTX_CAUSE_SIZE,
             "serves one profiler, and gputap left it to rocprofiler-sdk because of %s", claimant);
  return !claimant;
}

/* Returns what went wrong, or NULL. */
static const char *ask(void *library) {
  if (!dlsym(library, "roctxGetThreadId") || !dlsym(library, REGISTER))
    return "offers no callback";
  if (taken)
    return "is a second copy of that library";
  if (!is_on("ROCPROFILER_REGISTER_ENABLED", true))
    return "needs rocprofiler-register, which ROCPROFILER_REGISTER_ENABLED turns off";
  asks_by_replay = replay_function(library) != NULL;
  if (asks_by_replay)
    make_first_call(library);
  call_as_receiver(asks_by_replay ? replay : make_first_call, library);
  if (!taken)
    return asks_by_replay ? "has a table that rocprofiler-register did not hand over"
                          : "was used before gputap found it, and this rocprofiler-register is too "
                            "old to hand its table over afterwards";
  return taken->bytes < sizeof *taken ? "has a table that gputap does not know" : NULL;
}

struct roctx_table *roctx_table_of(void *library, char cause[ROCTX_CAUSE_SIZE]) {
  if (dlsym(library, REGISTER) && !is_place_free(cause))
    return NULL;
  const char *problem = ask(library);
  if (problem)
    snprintf(cause, ROCTX_CAUSE_SIZE, "%s", problem);
  return problem ? NULL : taken;
}
