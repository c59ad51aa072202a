/* NVTX marks and ranges. They need neither a GPU nor CUPTI. */
#include "cupti_bridge/bridge.h"
#include "cupti_bridge/nvtx_abi.h"
#include "recorder/lock.h"
#include "recorder/ranges.h"
#include "recorder/recorder.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>

EXPORTED int InitializeInjectionNvtx2(const void *(*export_table)(uint32_t id));

enum { LONGEST_NAME = 1024 };

struct nvtx_name {
  char text[LONGEST_NAME];
};

static struct guest_lock lock;
static void *handles;
static uint64_t last_range;
HOLD_ACROSS_FORKS(lock);

/* Not wcstombs(): that depends on the program's locale. */
static const char *narrow(struct nvtx_name *name, const wchar_t *wide) {
  char *out = name->text;
  for (; wide && *wide && out < name->text + LONGEST_NAME - 5; wide++) {
    uint32_t point = (uint32_t)*wide <= 0x10ffff ? (uint32_t)*wide : 0xfffd;
    int extra = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    *out++ = (char)(extra ? (0xff80U >> extra & 0xff) | point >> 6 * extra : point);
    while (extra--)
      *out++ = (char)(0x80 | (point >> 6 * extra & 0x3f));
  }
  *out = '\0';
  return name->text;
}

#define NARROW(wide) narrow((struct nvtx_name[1]){0}, wide)

static int compare_texts(const void *a, const void *b) {
  return strcmp(a, b);
}

/* The handle of a domain or a registered string is its text. Each library that has a copy of NVTX
 * creates them anew, so equal texts share one. */
static const char *handle_for(const char *text) {
  char *copy = strdup(text ? text : "");
  if (!guest_lock(&lock)) {
    free(copy);
    return NULL;
  }
  char **entry = copy ? tsearch(copy, &handles, compare_texts) : NULL;
  const char *handle = entry ? *entry : NULL;
  guest_unlock(&lock);
  if (handle != copy)
    free(copy);
  return handle;
}

static const char *name_of(struct nvtx_name *name, const char *domain,
                           const struct nvtx_attributes *attributes) {
  struct nvtx_name converted;
  int type = attributes && attributes->size >= sizeof *attributes ? attributes->message_type : 0;
  const char *message =
      type == MESSAGE_TEXT || type == MESSAGE_REGISTERED ? attributes->message : NULL;
  if (type == MESSAGE_WIDE)
    message = narrow(domain ? &converted : name, attributes->message);
  if (!domain)
    return message;
  snprintf(name->text, sizeof name->text, "%.200s:%.800s", domain, message ? message : "");
  return name->text;
}

static uint64_t start_text(const char *message) {
  uint64_t id = FETCH_ADD(last_range, 1) + 1;
  range_start(id, message);
  return id;
}

static void domain_mark(const char *domain, const struct nvtx_attributes *attributes) {
  struct nvtx_name name;
  range_mark(name_of(&name, domain, attributes));
}

static uint64_t domain_start(const char *domain, const struct nvtx_attributes *attributes) {
  struct nvtx_name name;
  return start_text(name_of(&name, domain, attributes));
}

static int domain_push(const char *domain, const struct nvtx_attributes *attributes) {
  struct nvtx_name name;
  return range_push(domain, name_of(&name, domain, attributes));
}

static void name_thread(uint32_t thread, const char *name) {
  struct field fields[THREAD_FIELDS] = {
      [THREAD_ID] = number_field(thread), [THREAD_NAME] = text_field(name)};
  recorder_describe(GTAP_THREAD, fields, COUNT_OF(fields));
}

/* clang-format off */
static void mark(const struct nvtx_attributes *attributes) { domain_mark(NULL, attributes); }
static void mark_wide(const wchar_t *message) { range_mark(NARROW(message)); }
static uint64_t start(const struct nvtx_attributes *attributes) { return domain_start(NULL, attributes); }
static uint64_t start_wide(const wchar_t *message) { return start_text(NARROW(message)); }
static int push(const struct nvtx_attributes *attributes) { return domain_push(NULL, attributes); }
static int push_text(const char *message) { return range_push(NULL, message); }
static int push_wide(const wchar_t *message) { return range_push(NULL, NARROW(message)); }
static int pop(void) { return range_pop(NULL); }
static void name_thread_wide(uint32_t thread, const wchar_t *name) { name_thread(thread, NARROW(name)); }
static void domain_stop(const char *domain, uint64_t id) { (void)domain; range_stop(id); }
static const char *register_text(const char *domain, const char *text) { (void)domain; return handle_for(text); }
static const char *register_wide(const char *domain, const wchar_t *text) { return register_text(domain, NARROW(text)); }
static const char *create_domain_wide(const wchar_t *name) { return handle_for(NARROW(name)); }

#define SLOT(id, function) [id] = (any_function)(function)
static const any_function core_slots[] = {
    SLOT(1, mark), SLOT(2, range_mark), SLOT(3, mark_wide),
    SLOT(4, start), SLOT(5, start_text), SLOT(6, start_wide), SLOT(7, range_stop),
    SLOT(8, push), SLOT(9, push_text), SLOT(10, push_wide), SLOT(11, pop),
    SLOT(14, name_thread), SLOT(15, name_thread_wide),
};
static const any_function domain_slots[] = {
    SLOT(1, domain_mark), SLOT(2, domain_start), SLOT(3, domain_stop), SLOT(4, domain_push), SLOT(5, range_pop),
    SLOT(10, register_text), SLOT(11, register_wide), SLOT(12, handle_for), SLOT(13, create_domain_wide),
};
/* clang-format on */

static void fill_module(const struct nvtx_callbacks *callbacks, int module,
                        const any_function *slots, size_t count) {
  any_function **table = NULL;
  unsigned size = 0;
  if (!callbacks->module_table(module, &table, &size))
    return;
  for (size_t id = 1; id < MIN(count, size); id++)
    if (slots[id] && table[id])
      *table[id] = slots[id];
}

/* Called once for each copy of NVTX in the process, and each has tables of its own. */
int InitializeInjectionNvtx2(const void *(*export_table)(uint32_t id)) {
  int kept_errno = errno;
  const struct nvtx_callbacks *callbacks = export_table(NVTX_CALLBACKS_TABLE);
  if (callbacks && callbacks->size >= sizeof *callbacks && bridge_start("nvtx")) {
    fill_module(callbacks, NVTX_CORE, core_slots, COUNT_OF(core_slots));
    fill_module(callbacks, NVTX_DOMAINS, domain_slots, COUNT_OF(domain_slots));
  }
  errno = kept_errno;
  return 1;
}
