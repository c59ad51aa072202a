#include "merge/stacks.h"

#include "base/files.h"
#include "base/os/environment.h"
#include "base/os/files.h"
#include "merge/read/demangle.h"
#include "merge/read/limits.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <inttypes.h>

enum { MOST_FRAMES = 256 };

struct binary {
  const char *identity; /* BUILD-ID PATH */
  bool tried;
  Dwfl *session;
  Dwfl_Module *module; /* NULL if it is stale */
};

static char *identity_of(const struct record *record) {
  struct slice build_id = record_text(record, LIBRARY_BUILD_ID);
  struct slice path = record_text(record, LIBRARY_PATH);
  char *identity =
      format_text("%.*s %.*s", (int)build_id.length, build_id.bytes ? build_id.bytes : "",
                  (int)MIN(path.length, 4096), path.bytes ? path.bytes : "");
  identity[strcspn(identity, "\n")] = '\0';
  return identity;
}

static struct stack *node_for(struct profile *profile, struct stack_key key) {
  return index_entry(&profile->stacks, &key, sizeof key, sizeof(struct stack));
}

static void take_frame(struct profile *profile, struct source *source, const struct map *libraries,
                       const struct record *record) {
  const uint64_t *fields = record->fields;
  struct stack_key key = {.caller = map_get(&source->stacks, fields[FRAME_CALLER]),
                          .binary = map_get(libraries, fields[FRAME_LIBRARY]),
                          .offset = fields[FRAME_OFFSET],
                          .function = intern_field(&profile->strings, record, FRAME_FUNCTION),
                          .file = intern_field(&profile->strings, record, FRAME_FILE),
                          .line = fields[FRAME_LINE]};
  map_put(&source->stacks, fields[FRAME_ID], node_for(profile, key));
}

/* Format 1.0 has a whole stack as one text: LIBRARY+OFFSET for each frame, innermost first. */
static void take_stack(struct profile *profile, struct source *source, const struct map *libraries,
                       const struct record *record) {
  struct slice text = record_text(record, STACK_FRAMES);
  OWNED char *words = must(strndup(text.bytes ? text.bytes : "", text.length));
  struct stack_key keys[MOST_FRAMES];
  size_t count = 0;
  for (char *at = words; *at && count < MOST_FRAMES;) {
    const char *binary = map_get(libraries, strtoull(at, &at, 10));
    if (*at != '+')
      break;
    keys[count++] = (struct stack_key){
        .binary = binary, .offset = strtoull(at + 1, &at, 16), .line = GTAP_UNKNOWN};
  }
  struct stack *innermost = NULL;
  while (count--) {
    keys[count].caller = innermost;
    innermost = node_for(profile, keys[count]);
  }
  if (innermost)
    map_put(&source->stacks, record->fields[STACK_ID], innermost);
}

void stacks_take(struct profile *profile, struct source *source, struct map *libraries,
                 const struct record *record) {
  size_t known = profile->stacks.entries.count;
  if (record->type == GTAP_LIBRARY) {
    OWNED char *identity = identity_of(record);
    map_put(libraries, record->fields[LIBRARY_ID], (void *)intern(&profile->strings, identity));
  } else if (record->type == GTAP_FRAME) {
    take_frame(profile, source, libraries, record);
  } else {
    take_stack(profile, source, libraries, record);
  }
  limits_count_bytes(source, (profile->stacks.entries.count - known) * sizeof(struct stack));
}

static bool has_build_id(Dwfl_Module *module, const char *identity) {
  const unsigned char *bytes = NULL;
  GElf_Addr unused = 0;
  struct text actual = {0};
  int length = dwfl_module_build_id(module, &bytes, &unused);
  for (int at = 0; at < length; at++)
    text_add(&actual, "%02x", bytes[at]);
  text_add(&actual, " ");
  OWNED char *text = text_take(&actual);
  return starts_with(identity, text);
}

static bool may_download;

void stacks_allow_downloads(void) {
  may_download = true;
}

/* These variables are the only control that libdw offers. Distributions set the first. */
static void control_downloads(void) {
  if (!may_download)
    os_set_variable("DEBUGINFOD_URLS", NULL);
  else if (!os_variable("DEBUGINFOD_PROGRESS"))
    os_set_variable("DEBUGINFOD_PROGRESS", "1");
}

static Dwfl_Module *open_binary(struct profile *profile, const char *identity, const char *path) {
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                           .section_address = dwfl_offline_section_address};
  struct binary *binary =
      index_entry(&profile->binaries, &identity, sizeof identity, sizeof *binary);
  struct file_status status;
  if (binary->tried || !os_path_status(path, &status) || !status.is_regular)
    return binary->module;
  binary->tried = true;
  control_downloads();
  binary->session = must(dwfl_begin(&callbacks));
  Dwfl_Module *module = dwfl_report_elf(binary->session, path, path, -1, 0, true);
  dwfl_report_end(binary->session, NULL, NULL);
  return binary->module = module && has_build_id(module, identity) ? module : NULL;
}

static const char *function_name(struct profile *profile, const char *symbol) {
  OWNED char *bare = symbol ? must(strndup(symbol, strcspn(symbol, "@"))) : NULL;
  OWNED char *name = bare ? demangle(bare) : NULL;
  return name ? intern(&profile->strings, name) : NULL;
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name) {
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(entry, name, &(Dwarf_Attribute){0}), &number);
  return number;
}

/* libdw's own search needs .debug_aranges, which clang leaves out. */
static Dwarf_Die *unit_at(Dwfl_Module *module, Dwarf_Addr address, Dwarf_Addr *bias) {
  Dwarf_Die *unit = dwfl_module_addrdie(module, address, bias);
  if (unit && dwarf_haspc(unit, address - *bias) > 0)
    return unit;
  for (unit = NULL; (unit = dwfl_module_nextcu(module, unit, bias));)
    if (dwarf_haspc(unit, address - *bias) > 0)
      return unit;
  return NULL;
}

/* Adds a frame for each call that was inlined at `address`, and moves `frame` out to their caller.
 */
static void add_inlined(struct profile *profile, struct stack *stack, Dwarf_Die *unit,
                        Dwarf_Addr address, struct frame *frame) {
  Dwarf_Die *innermost = NULL;
  Dwarf_Die *scopes = NULL;
  Dwarf_Files *files = NULL;
  int count = unit && dwarf_getsrcfiles(unit, &files, NULL) == 0 &&
                      dwarf_getscopes(unit, address, &innermost) > 0
                  ? dwarf_getscopes_die(innermost, &scopes)
                  : 0;
  for (int at = 0; at < count && dwarf_tag(&scopes[at]) != DW_TAG_subprogram; at++) {
    if (dwarf_tag(&scopes[at]) != DW_TAG_inlined_subroutine)
      continue;
    struct frame inlined = *frame;
    inlined.function = function_name(profile, dwarf_diename(&scopes[at]));
    APPEND(stack->frames, inlined);
    frame->file = dwarf_filesrc(files, number_of(&scopes[at], DW_AT_call_file), NULL, NULL);
    frame->line = (unsigned)number_of(&scopes[at], DW_AT_call_line);
  }
  free(innermost);
  free(scopes);
}

static void add_frames(struct profile *profile, struct stack *stack, const struct stack_key *key) {
  struct frame frame = {.offset = key->offset, .function = key->function, .file = key->file};
  frame.line = key->line == GTAP_UNKNOWN ? 0 : (unsigned)key->line;
  const char *path = key->binary ? strchr(key->binary, ' ') : NULL;
  frame.library = path && path[1] ? path + 1 : NULL;
  Dwfl_Module *module = frame.library ? open_binary(profile, key->binary, frame.library) : NULL;
  frame.stale = frame.library && !module;
  if (module) {
    Dwarf_Addr call = frame.offset - 1; /* the return address may be on the next line */
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = unit_at(module, call, &bias);
    Dwarf_Line *source = unit ? dwarf_getsrc_die(unit, call - bias) : NULL;
    int number = 0;
    frame.file = dwarf_linesrc(source, NULL, NULL);
    dwarf_lineno(source, &number);
    frame.line = (unsigned)number;
    add_inlined(profile, stack, unit, call - bias, &frame);
    frame.function = function_name(profile, dwfl_module_addrname(module, call));
  }
  APPEND(stack->frames, frame);
}

const struct stack *stack_resolve(struct profile *profile, const struct stack *recorded) {
  struct stack *stack = node_for(profile, recorded->key);
  if (stack->resolved)
    return stack;
  stack->resolved = true;
  const struct stack *node = stack;
  for (size_t depth = 0; node && depth < MOST_FRAMES; depth++, node = node->key.caller)
    add_frames(profile, stack, &node->key);
  /* The outermost frame is the program's, whatever its name. */
  for (size_t at = 0; at + 1 < stack->frames.count; at++)
    if (is_runtime_frame(stack->frames.items[at].library, stack->frames.items[at].function))
      stack->own = at + 1;
  return stack;
}

char *describe_frame(const struct frame *frame) {
  const char *library = frame->library ? base_name(frame->library) : "generated code";
  if (frame->file)
    return format_text("%s (%s:%u)", or_unknown(frame->function), base_name(frame->file),
                       frame->line);
  if (frame->function)
    return format_text("%s (%s)", frame->function, library);
  return format_text("%s+0x%" PRIx64 "%s", library, frame->offset,
                     frame->stale ? " (missing or rebuilt)" : "");
}

char *describe_site(struct profile *profile, const struct stack *stack) {
  stack = stack ? stack_resolve(profile, stack) : NULL;
  return stack && stack->frames.count ? describe_frame(&stack->frames.items[stack->own]) : NULL;
}

void stacks_free(struct profile *profile) {
  FOR_EACH (stack, profile->stacks.entries)
    free(((struct stack *)*stack)->frames.items);
  FOR_EACH (binary, profile->binaries.entries)
    dwfl_end(((struct binary *)*binary)->session);
  index_free(&profile->stacks);
  index_free(&profile->binaries);
}
