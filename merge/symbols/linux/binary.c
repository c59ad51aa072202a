/* libdw's own searches for a symbol, a unit or a scope each go through all of them. */
#include "merge/symbols/binary.h"

#include "base/os/environment.h"
#include "base/os/files.h"
#include "merge/symbols/address_table.h"
#include "merge/symbols/linux/dwarf_names.h"
#include "support/text.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <string.h>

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

struct binary_file {
  Dwfl *session;
  Dwfl_Module *module;
  Dwarf_Addr bias; /* of the debug information */
  bool has_symbol_index;
  bool has_unit_index;
  struct address_table symbol_ranges;
  ARRAY(struct code_unit) units;
  struct address_table unit_ranges;
  struct dwarf_names names;
};

static bool has_build_id(Dwfl_Module *module, const char *build_id) {
  const unsigned char *bytes = NULL;
  GElf_Addr unused = 0;
  struct text actual = {0};
  int length = dwfl_module_build_id(module, &bytes, &unused);
  for (int at = 0; at < length; at++)
    text_add(&actual, "%02x", bytes[at]);
  OWNED char *text = text_take(&actual);
  return strcmp(build_id, text) == 0;
}

static bool may_download;

void binary_allow_downloads(void) {
  may_download = true;
}

/* These variables are the only control that libdw offers. Distributions set the first. */
static void control_downloads(void) {
  if (!may_download)
    os_set_variable("DEBUGINFOD_URLS", NULL);
  else if (!os_variable("DEBUGINFOD_PROGRESS"))
    os_set_variable("DEBUGINFOD_PROGRESS", "1");
}

struct binary_file *binary_open(const char *path, const char *build_id, struct index *strings) {
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = dwfl_standard_find_debuginfo,
                                           .section_address = dwfl_offline_section_address};
  struct file_status status;
  if (!os_path_status(path, &status) || !status.is_regular)
    return NULL;
  control_downloads();
  struct binary_file *binary = NEW(struct binary_file);
  binary->names.strings = strings;
  binary->session = must(dwfl_begin(&callbacks));
  binary->module = dwfl_report_elf(binary->session, path, path, -1, 0, true);
  dwfl_report_end(binary->session, NULL, NULL);
  if (binary->module && has_build_id(binary->module, build_id))
    return binary;
  binary_close(binary);
  return NULL;
}

void binary_close(struct binary_file *binary) {
  if (!binary)
    return;
  FOR_EACH (unit, binary->units) {
    free(unit->scopes.items);
    free(unit->scope_ranges.items);
  }
  free(binary->units.items);
  free(binary->unit_ranges.items);
  free(binary->symbol_ranges.items);
  dwarf_names_free(&binary->names);
  dwfl_end(binary->session);
  free(binary);
}

static const struct numbered_range *range_at(const struct address_table *table, uint64_t address) {
  const struct numbered_range *range = address_table_before(table, address);
  return range && address < range->end ? range : NULL;
}

/* Of a function's several names, the first global one counts, or else the first weak one. A range's
 * number is higher for those, and gives the symbol's index. */
static size_t symbol_number(const GElf_Sym *symbol, int index) {
  int binding = GELF_ST_BIND(symbol->st_info);
  size_t rank = binding == STB_GLOBAL ? 2 : binding == STB_WEAK;
  return rank << 32 | (uint32_t)~index;
}

static void index_symbols(struct binary_file *binary) {
  int count = dwfl_module_getsymtab(binary->module);
  for (int at = 1; at < count; at++) {
    GElf_Sym symbol;
    GElf_Addr start = 0;
    GElf_Word section = SHN_UNDEF;
    const char *name =
        dwfl_module_getsym_info(binary->module, at, &symbol, &start, &section, NULL, NULL);
    if (name && symbol.st_name && section != SHN_UNDEF && symbol.st_size &&
        GELF_ST_TYPE(symbol.st_info) != STT_TLS && GELF_ST_TYPE(symbol.st_info) != STT_OBJECT)
      APPEND(binary->symbol_ranges,
             (struct numbered_range){start, start + symbol.st_size, symbol_number(&symbol, at)});
  }
  address_table_sort(&binary->symbol_ranges);
  binary->has_symbol_index = true;
}

/* Without its version, or the suffix of a copy that the compiler made of the function. */
static size_t length_of_plain_name(const char *name) {
  static const char *const suffixes[] = {"@",      ".constprop.", ".isra.",
                                         ".part.", ".lto_priv.",  ".llvm."};
  size_t length = strlen(name);
  for (size_t at = 0; at < COUNT_OF(suffixes); at++) {
    const char *suffix = strstr(name, suffixes[at]);
    length = suffix ? MIN(length, (size_t)(suffix - name)) : length;
  }
  return length;
}

const char *binary_symbol(struct binary_file *binary, uint64_t address) {
  if (!binary->has_symbol_index)
    index_symbols(binary);
  const struct numbered_range *range = range_at(&binary->symbol_ranges, address);
  if (!range)
    return NULL;
  const char *name = dwfl_module_getsym_info(binary->module, (int)~(uint32_t)range->number,
                                             &(GElf_Sym){0}, &(GElf_Addr){0}, NULL, NULL, NULL);
  size_t length = name ? length_of_plain_name(name) : 0;
  return length ? intern_bytes(binary->names.strings, name, length) : NULL;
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

static void index_units(struct binary_file *binary) {
  for (Dwarf_Die *unit = NULL; (unit = dwfl_module_nextcu(binary->module, unit, &binary->bias));)
    if (add_ranges(&binary->unit_ranges, unit, binary->units.count))
      APPEND(binary->units, (struct code_unit){.entry = unit});
  address_table_sort(&binary->unit_ranges);
  binary->has_unit_index = true;
}

/* With -gsplit-dwarf, a unit's entries are in a file of their own. */
static Dwarf_Die unit_with_entries(Dwarf_Die *unit) {
  uint8_t type = 0;
  Dwarf_Die split = {0};
  dwarf_cu_info(unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
  return type == DW_UT_skeleton && split.addr ? split : *unit;
}

static void index_scopes(struct code_unit *unit) {
  /* The next entry to visit at each depth, and the scope that it is in. */
  ARRAY(struct code_scope) path = {0};
  struct code_scope first = {.parent = NO_SCOPE};
  Dwarf_Die top = unit_with_entries(unit->entry);
  if (dwarf_child(&top, &first.entry) == 0)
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

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name) {
  Dwarf_Word number = 0;
  dwarf_formudata(dwarf_attr(entry, name, &(Dwarf_Attribute){0}), &number);
  return number;
}

/* Past the limit, the innermost level is kept, and the outermost ones, where the user's code is. */
static void add_level(struct code_levels *levels, struct code_level level) {
  if (levels->count == MOST_LEVELS) {
    levels->count--;
    memmove(levels->items + 1, levels->items + 2, (levels->count - 1) * sizeof level);
  }
  APPEND(*levels, level);
}

struct code_levels binary_levels(struct binary_file *binary, uint64_t address) {
  struct code_levels levels = {0};
  if (!binary->has_unit_index)
    index_units(binary);
  address -= binary->bias;
  const struct numbered_range *range = range_at(&binary->unit_ranges, address);
  if (!range)
    return levels;
  struct code_unit *unit = &binary->units.items[range->number];
  Dwarf_Line *source = dwarf_getsrc_die(unit->entry, address);
  Dwarf_Files *files = NULL;
  int line = 0;
  if (dwarf_lineno(source, &line) != 0 || dwarf_getsrcfiles(unit->entry, &files, NULL) != 0)
    return levels;
  struct code_level level = {
      .file = dwarf_names_file(&binary->names, unit->entry, dwarf_linesrc(source, NULL, NULL)),
      .line = (unsigned)line};
  for (size_t at = innermost_scope(unit, address); at != NO_SCOPE;
       at = unit->scopes.items[at].parent) {
    Dwarf_Die *scope = &unit->scopes.items[at].entry;
    if (dwarf_tag(scope) == DW_TAG_subprogram)
      break;
    level.symbol = dwarf_names_function(&binary->names, scope);
    add_level(&levels, level);
    const char *path = dwarf_filesrc(files, number_of(scope, DW_AT_call_file), NULL, NULL);
    level = (struct code_level){.file = dwarf_names_file(&binary->names, unit->entry, path),
                                .line = (unsigned)number_of(scope, DW_AT_call_line)};
  }
  add_level(&levels, level);
  return levels;
}
