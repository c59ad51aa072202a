/* libdw's own searches for a symbol, a unit or a scope each go through all of them. */
#include "merge/symbols.h"

#include "base/files.h"
#include "base/os/environment.h"
#include "base/os/files.h"
#include "merge/address_table.h"
#include "merge/read/demangle.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>

#define NO_SCOPE SIZE_MAX

/* A function, or a call that was inlined into its `parent`. */
struct code_scope {
  Dwarf_Die entry;
  size_t parent;
};

struct code_unit {
  Dwarf_Die *entry;
  bool is_indexed;
  ARRAY(struct code_scope) scopes; /* each after its parent */
  struct address_table scope_ranges;
};

struct binary {
  const char *identity;
  bool tried;
  Dwfl *session;
  Dwfl_Module *module; /* NULL if it is stale */
  Dwarf_Addr bias;     /* of the debug information */
  ARRAY(const char *) symbols;
  struct address_table symbol_ranges;
  ARRAY(struct code_unit) units;
  struct address_table unit_ranges;
  struct index places;
};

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

/* Of a function's several names, the first global one counts, or else the first weak one. */
static void index_symbols(struct binary *binary) {
  static const unsigned char rising_rank[] = {STB_LOCAL, STB_WEAK, STB_GLOBAL};
  for (size_t rank = 0; rank < COUNT_OF(rising_rank); rank++) {
    for (int at = dwfl_module_getsymtab(binary->module) - 1; at > 0; at--) {
      GElf_Sym symbol;
      GElf_Addr start = 0;
      GElf_Word section = SHN_UNDEF;
      const char *name =
          dwfl_module_getsym_info(binary->module, at, &symbol, &start, &section, NULL, NULL);
      if (!name || !*name || section == SHN_UNDEF || !symbol.st_size ||
          GELF_ST_BIND(symbol.st_info) != rising_rank[rank] ||
          GELF_ST_TYPE(symbol.st_info) == STT_TLS || GELF_ST_TYPE(symbol.st_info) == STT_OBJECT)
        continue;
      APPEND(binary->symbol_ranges,
             (struct numbered_range){start, start + symbol.st_size, binary->symbols.count});
      APPEND(binary->symbols, name);
    }
  }
  address_table_sort(&binary->symbol_ranges);
}

/* Returns whether it has any. The linker gives address 0 or 1 to code that it discarded. */
static bool add_ranges(struct address_table *table, Dwarf_Die *entry, size_t number) {
  size_t before = table->count;
  Dwarf_Addr base = 0;
  Dwarf_Addr start = 0;
  Dwarf_Addr end = 0;
  for (ptrdiff_t at = 0; (at = dwarf_ranges(entry, at, &base, &start, &end)) > 0;)
    if (start > 1 && start < end)
      APPEND(*table, (struct numbered_range){start, end, number});
  return table->count > before;
}

static void index_units(struct binary *binary) {
  for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(binary->module, unit, &binary->bias));)
    if (add_ranges(&binary->unit_ranges, unit, binary->units.count))
      APPEND(binary->units, (struct code_unit){.entry = unit});
  address_table_sort(&binary->unit_ranges);
}

static void open_binary(struct binary *binary, const char *path) {
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                           .section_address = dwfl_offline_section_address};
  struct file_status status;
  binary->tried = true;
  if (!os_path_status(path, &status) || !status.is_regular)
    return;
  control_downloads();
  binary->session = must(dwfl_begin(&callbacks));
  Dwfl_Module *module = dwfl_report_elf(binary->session, path, path, -1, 0, true);
  dwfl_report_end(binary->session, NULL, NULL);
  if (!module || !has_build_id(module, binary->identity))
    return;
  binary->module = module;
  index_symbols(binary);
  index_units(binary);
}

static void index_scopes(struct code_unit *unit) {
  /* The next entry to visit at each depth, and the scope that it is in. */
  ARRAY(struct code_scope) path = {0};
  struct code_scope first = {.parent = NO_SCOPE};
  if (dwarf_child(unit->entry, &first.entry) == 0)
    APPEND(path, first);
  while (path.count) {
    struct code_scope *next = &path.items[path.count - 1];
    struct code_scope visited = *next;
    if (dwarf_siblingof(&visited.entry, &next->entry) != 0)
      path.count--;
    struct code_scope child = {.parent = visited.parent};
    int tag = dwarf_tag(&visited.entry);
    if ((tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
        add_ranges(&unit->scope_ranges, &visited.entry, unit->scopes.count)) {
      child.parent = unit->scopes.count;
      APPEND(unit->scopes, visited);
    }
    if (dwarf_child(&visited.entry, &child.entry) == 0)
      APPEND(path, child);
  }
  free(path.items);
  address_table_sort(&unit->scope_ranges);
  unit->is_indexed = true;
}

/* Ranges nest, so a scope that holds `address` also holds the last one to start before it. */
static size_t innermost_scope(struct code_unit *unit, Dwarf_Addr address) {
  if (!unit->is_indexed)
    index_scopes(unit);
  const struct numbered_range *range = address_table_before(&unit->scope_ranges, address);
  size_t scope = range ? range->number : NO_SCOPE;
  while (scope != NO_SCOPE && dwarf_haspc(&unit->scopes.items[scope].entry, address) <= 0)
    scope = unit->scopes.items[scope].parent;
  return scope;
}

static const char *function_name(struct profile *profile, const char *symbol) {
  if (!symbol)
    return NULL;
  return demangled_name(profile, intern_bytes(&profile->strings, symbol, strcspn(symbol, "@")));
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name) {
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(entry, name, &(Dwarf_Attribute){0}), &number);
  return number;
}

/* Adds a frame for each call that was inlined at `address`, and gives `frame` the line of their
 * caller. */
static void add_lines(struct profile *profile, struct code_place *place, struct code_unit *unit,
                      Dwarf_Addr address, struct frame *frame) {
  Dwarf_Line *source = dwarf_getsrc_die(unit->entry, address);
  int number = 0;
  frame->file = dwarf_linesrc(source, NULL, NULL);
  dwarf_lineno(source, &number);
  frame->line = (unsigned)number;
  Dwarf_Files *files = NULL;
  if (dwarf_getsrcfiles(unit->entry, &files, NULL) != 0)
    return;
  for (size_t at = innermost_scope(unit, address); at != NO_SCOPE;
       at = unit->scopes.items[at].parent) {
    Dwarf_Die *scope = &unit->scopes.items[at].entry;
    if (dwarf_tag(scope) == DW_TAG_subprogram)
      break;
    struct frame inlined = *frame;
    inlined.function = function_name(profile, dwarf_diename(scope));
    APPEND(place->frames, inlined);
    frame->file = dwarf_filesrc(files, number_of(scope, DW_AT_call_file), NULL, NULL);
    frame->line = (unsigned)number_of(scope, DW_AT_call_line);
  }
}

static const struct numbered_range *range_at(const struct address_table *table, uint64_t address) {
  const struct numbered_range *range = address_table_before(table, address);
  return range && address < range->end ? range : NULL;
}

static void fill_place(struct profile *profile, struct binary *binary, struct code_place *place) {
  const char *path = strchr(binary->identity, ' ');
  struct frame frame = {.offset = place->key.offset, .library = path && path[1] ? path + 1 : NULL};
  if (frame.library && !binary->tried)
    open_binary(binary, frame.library);
  frame.stale = frame.library && !binary->module;
  Dwarf_Addr call = frame.offset - 1; /* the return address may be on the next line */
  const struct numbered_range *unit = range_at(&binary->unit_ranges, call - binary->bias);
  if (unit)
    add_lines(profile, place, &binary->units.items[unit->number], call - binary->bias, &frame);
  const struct numbered_range *symbol = range_at(&binary->symbol_ranges, call);
  if (symbol)
    frame.function = function_name(profile, binary->symbols.items[symbol->number]);
  APPEND(place->frames, frame);
  FOR_EACH (each, place->frames)
    each->in_runtime = is_runtime_frame(each->library, each->function);
}

const struct code_place *symbols_find(struct profile *profile, const char *binary,
                                      uint64_t offset) {
  struct binary *known = index_entry(&profile->binaries, &binary, sizeof binary, sizeof *known);
  struct code_place_key key = {binary, offset};
  struct code_place *place = index_entry(&known->places, &key, sizeof key, sizeof *place);
  if (!place->frames.count)
    fill_place(profile, known, place);
  return place;
}

static void free_binary(struct binary *binary) {
  FOR_EACH (place, binary->places.entries)
    free(((struct code_place *)*place)->frames.items);
  index_free(&binary->places);
  FOR_EACH (unit, binary->units) {
    free(unit->scopes.items);
    free(unit->scope_ranges.items);
  }
  free(binary->units.items);
  free(binary->unit_ranges.items);
  free(binary->symbols.items);
  free(binary->symbol_ranges.items);
  dwfl_end(binary->session);
}

void symbols_free(struct profile *profile) {
  FOR_EACH (binary, profile->binaries.entries)
    free_binary(*binary);
  index_free(&profile->binaries);
}
