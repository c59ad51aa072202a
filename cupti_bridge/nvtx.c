/* NVTX marks and ranges. They need neither a GPU nor CUPTI. */
#include "cupti_bridge/bridge.h"
#include "cupti_bridge/nvtx_payloads.h"
#include "cupti_bridge/nvtx_registry.h"
#include "cupti_bridge/tracing.h"
#include "recorder/recorder.h"

#include <errno.h>

EXPORTED int InitializeInjectionNvtx2(const void *(*export_table)(uint32_t id));
EXPORTED int InitializeInjectionNvtxExtension(const struct nvtx_module *module);

static uint64_t last_range;

/* A mark, or the beginning of a range. */
struct annotation {
  const char *name;
  struct range_attributes attributes;
  struct scratch_text composed_name;
  struct scratch_text members;
};

static void add_wide(struct scratch_text *text, const wchar_t *wide) {
  scratch_add_units(text, wide, sizeof *wide, SIZE_MAX);
}

static const char *handle_of_wide(const wchar_t *wide) {
  struct scratch_text text;
  scratch_begin(&text);
  add_wide(&text, wide);
  const char *handle = registry_handle(text.bytes);
  scratch_end(&text);
  return handle;
}

static void set_payload(struct range_attributes *attributes, uint32_t type, uint64_t bits) {
  static const uint8_t types[] = {
      [PAYLOAD_U64] = GTAP_PAYLOAD_UNSIGNED,  [PAYLOAD_I64] = GTAP_PAYLOAD_SIGNED,
      [PAYLOAD_DOUBLE] = GTAP_PAYLOAD_DOUBLE, [PAYLOAD_U32] = GTAP_PAYLOAD_UNSIGNED,
      [PAYLOAD_I32] = GTAP_PAYLOAD_SIGNED,    [PAYLOAD_FLOAT] = GTAP_PAYLOAD_FLOAT};
  if (type >= COUNT_OF(types) || !types[type])
    return;
  attributes->flags |= types[type];
  attributes->payload = type == PAYLOAD_I32   ? (uint64_t)(int32_t)bits
                        : type >= PAYLOAD_U32 ? (uint32_t)bits
                                              : bits;
}

/* End it with forget. */
static void describe(struct annotation *annotation, const char *domain,
                     const struct nvtx_attributes *given) {
  static const struct nvtx_attributes none;
  given = given && given->size >= sizeof *given ? given : &none;
  struct scratch_text *name = &annotation->composed_name;
  scratch_begin(name);
  scratch_begin(&annotation->members);
  if (domain) {
    scratch_add(name, domain);
    scratch_add(name, ":");
  }
  size_t without_message = name->length;
  bool is_text = given->message_type == MESSAGE_TEXT || given->message_type == MESSAGE_REGISTERED;
  bool is_as_given = is_text && !domain;
  if (is_text && !is_as_given)
    scratch_add(name, given->message);
  else if (given->message_type == MESSAGE_WIDE)
    add_wide(name, given->message);

  struct range_attributes *attributes = &annotation->attributes;
  *attributes = (struct range_attributes){.category = given->category};
  if (given->color_type == COLOR_ARGB) {
    attributes->flags = GTAP_HAS_COLOR;
    attributes->color = given->color;
  }
  set_payload(attributes, given->payload_type, given->payload);
  if (given->payload_type == PAYLOAD_EXTENDED) {
    bool has_message = is_as_given || name->length > without_message;
    payloads_decode(
        domain, given->payloads, (size_t)MAX(given->payload_count, 0),
        (struct decoded_payloads){&annotation->members, has_message ? NULL : name, attributes});
    attributes->members = annotation->members.length ? annotation->members.bytes : NULL;
  }
  if (attributes->category) {
    attributes->flags |= GTAP_HAS_CATEGORY;
    attributes->category_name = registry_find(REGISTERED_CATEGORY, domain, attributes->category);
  }
  annotation->name = is_as_given ? given->message : name->bytes;
}

static void forget(struct annotation *annotation) {
  scratch_end(&annotation->composed_name);
  scratch_end(&annotation->members);
}

static uint64_t start_range(const char *name, const struct range_attributes *attributes) {
  uint64_t id = FETCH_ADD(last_range, 1) + 1;
  range_start(id, name, attributes);
  return id;
}

static void domain_mark(const char *domain, const struct nvtx_attributes *attributes) {
  struct annotation mark;
  describe(&mark, domain, attributes);
  range_mark(mark.name, &mark.attributes);
  forget(&mark);
}

static uint64_t domain_start(const char *domain, const struct nvtx_attributes *attributes) {
  struct annotation range;
  describe(&range, domain, attributes);
  uint64_t id = start_range(range.name, &range.attributes);
  forget(&range);
  return id;
}

static int domain_push(const char *domain, const struct nvtx_attributes *attributes) {
  struct annotation range;
  describe(&range, domain, attributes);
  int depth = range_push(domain, range.name, &range.attributes);
  forget(&range);
  return depth;
}

static int pop_with_payloads(const char *domain, const struct nvtx_payload *payloads,
                             size_t count) {
  struct scratch_text members;
  scratch_begin(&members);
  payloads_decode(domain, payloads, count, (struct decoded_payloads){.members = &members});
  int depth = range_pop(domain, members.bytes);
  scratch_end(&members);
  return depth;
}

static void stop_with_payloads(const char *domain, uint64_t id, const struct nvtx_payload *payloads,
                               size_t count) {
  struct scratch_text members;
  scratch_begin(&members);
  payloads_decode(domain, payloads, count, (struct decoded_payloads){.members = &members});
  range_stop(id, members.bytes);
  scratch_end(&members);
}

static void name_thread(uint32_t thread, const char *name) {
  struct field fields[THREAD_FIELDS] = {
      [THREAD_ID] = number_field(thread), [THREAD_NAME] = text_field(name)};
  recorder_describe_renewable(NULL, GTAP_THREAD, fields, COUNT_OF(fields));
}

static void name_thread_wide(uint32_t thread, const wchar_t *name) {
  struct scratch_text text;
  scratch_begin(&text);
  add_wide(&text, name);
  name_thread(thread, text.bytes);
  scratch_end(&text);
}

static void domain_name_category(const char *domain, uint32_t category, const char *name) {
  registry_add(REGISTERED_CATEGORY, domain, category, name ? (void *)registry_handle(name) : NULL);
}

#define ATTRIBUTES(...)                                                                            \
  (&(struct nvtx_attributes){.size = sizeof(struct nvtx_attributes), __VA_ARGS__})
#define WIDE(text) ATTRIBUTES(.message_type = MESSAGE_WIDE, .message = (text))
#define PAYLOADS(first, count)                                                                     \
  ATTRIBUTES(.payload_type = PAYLOAD_EXTENDED, .payload_count = (int32_t)(count),                  \
             .payloads = (first))

/* clang-format off */
static void mark(const struct nvtx_attributes *attributes) { domain_mark(NULL, attributes); }
static void mark_text(const char *message) { range_mark(message, NULL); }
static void mark_wide(const wchar_t *message) { mark(WIDE(message)); }
static uint64_t start(const struct nvtx_attributes *attributes) { return domain_start(NULL, attributes); }
static uint64_t start_text(const char *message) { return start_range(message, NULL); }
static uint64_t start_wide(const wchar_t *message) { return start(WIDE(message)); }
static void stop(uint64_t id) { range_stop(id, NULL); }
static int push(const struct nvtx_attributes *attributes) { return domain_push(NULL, attributes); }
static int push_text(const char *message) { return range_push(NULL, message, NULL); }
static int push_wide(const wchar_t *message) { return push(WIDE(message)); }
static int pop(void) { return range_pop(NULL, NULL); }
static void name_category(uint32_t category, const char *name) { domain_name_category(NULL, category, name); }
static void name_category_wide(uint32_t category, const wchar_t *name) { name_category(category, handle_of_wide(name)); }
static void domain_stop(const char *domain, uint64_t id) { (void)domain; stop(id); }
static int domain_pop(const char *domain) { return range_pop(domain, NULL); }
static void domain_name_category_wide(const char *domain, uint32_t category, const wchar_t *name) { domain_name_category(domain, category, handle_of_wide(name)); }
static const char *register_text(const char *domain, const char *text) { (void)domain; return registry_handle(text); }
static const char *register_wide(const char *domain, const wchar_t *text) { (void)domain; return handle_of_wide(text); }
static void mark_with_payloads(const char *domain, const struct nvtx_payload *payloads, size_t count) { domain_mark(domain, PAYLOADS(payloads, count)); }
static int push_with_payloads(const char *domain, const struct nvtx_payload *payloads, size_t count) { return domain_push(domain, PAYLOADS(payloads, count)); }
static uint64_t start_with_payloads(const char *domain, const struct nvtx_payload *payloads, size_t count) { return domain_start(domain, PAYLOADS(payloads, count)); }
static uint8_t is_enabled(const char *domain) { (void)domain; return 1; }

#define SLOT(id, function) [id] = (any_function)(function)
static const any_function core_slots[] = {
    SLOT(1, mark), SLOT(2, mark_text), SLOT(3, mark_wide),
    SLOT(4, start), SLOT(5, start_text), SLOT(6, start_wide), SLOT(7, stop),
    SLOT(8, push), SLOT(9, push_text), SLOT(10, push_wide), SLOT(11, pop),
    SLOT(12, name_category), SLOT(13, name_category_wide), SLOT(14, name_thread), SLOT(15, name_thread_wide),
};
static const any_function domain_slots[] = {
    SLOT(1, domain_mark), SLOT(2, domain_start), SLOT(3, domain_stop), SLOT(4, domain_push), SLOT(5, domain_pop),
    SLOT(8, domain_name_category), SLOT(9, domain_name_category_wide),
    SLOT(10, register_text), SLOT(11, register_wide), SLOT(12, registry_handle), SLOT(13, handle_of_wide),
};
static const any_function payload_slots[] = {
    SLOT(0, payloads_register_schema), SLOT(1, payloads_register_enum), SLOT(2, mark_with_payloads),
    SLOT(3, push_with_payloads), SLOT(4, pop_with_payloads), SLOT(5, start_with_payloads),
    SLOT(6, stop_with_payloads), SLOT(7, is_enabled),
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
    tracing_need_calls();
  }
  errno = kept_errno;
  return 1;
}

/* Called after that, for each extension that the copy uses. */
int InitializeInjectionNvtxExtension(const struct nvtx_module *module) {
  int kept_errno = errno;
  if (module->id == NVTX_PAYLOAD_MODULE && module->abi >= OLDEST_PAYLOAD_ABI &&
      module->segment_count && bridge_start("nvtx"))
    for (size_t id = 0; id < MIN(COUNT_OF(payload_slots), module->segments->count); id++)
      module->segments->slots[id] = payload_slots[id];
  errno = kept_errno;
  return 1;
}
