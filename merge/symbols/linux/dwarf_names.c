#include "merge/symbols/linux/dwarf_names.h"

#include "base/files.h"
#include "base/os/paths.h"
#include "support/text.h"

#include <dwarf.h>
#include <string.h>

/* The entries of a damaged binary may refer to each other in a circle. */
enum { MOST_REFERENCES = 8, MOST_SCOPES = 32 };

struct dwarf_entries {
  Dwarf_Die *items;
  size_t count;
  size_t capacity;
};

static const char *text_of(Dwarf_Die *entry, unsigned name) {
  return dwarf_formstring(dwarf_attr_integrate(entry, name, &(Dwarf_Attribute){0}));
}

/* The entry that stands inside its namespace or class. */
static Dwarf_Die declaration_of(Dwarf_Die entry) {
  for (size_t step = 0; step < MOST_REFERENCES; step++) {
    Dwarf_Attribute reference;
    Dwarf_Die next;
    bool refers = dwarf_attr(&entry, DW_AT_abstract_origin, &reference) ||
                  dwarf_attr(&entry, DW_AT_specification, &reference);
    if (!refers || !dwarf_formref_die(&reference, &next))
      break;
    entry = next;
  }
  return entry;
}

static const struct dwarf_entries *children_of(struct dwarf_names *names, Dwarf_Die *parent) {
  struct dwarf_entries *children =
      must(map_get_or_add(&names->children, (uintptr_t)parent->addr, sizeof *children));
  Dwarf_Die child;
  if (!children->count && dwarf_child(parent, &child) == 0) {
    do
      APPEND(*children, child);
    while (dwarf_siblingof(&child, &child) == 0);
  }
  return children;
}

/* An entry does not name its parent, so that is searched for from the unit down. Returns false for
 * an entry at the unit's top. */
static bool find_parent(struct dwarf_names *names, Dwarf_Die *entry, Dwarf_Die *parent) {
  if (!dwarf_diecu(entry, parent, NULL, NULL))
    return false;
  for (size_t depth = 0; depth < MOST_SCOPES; depth++) {
    const struct dwarf_entries *children = children_of(names, parent);
    size_t after = 0;
    for (size_t end = children->count; after < end;) {
      size_t middle = (after + end) / 2;
      if (children->items[middle].addr <= entry->addr)
        after = middle + 1;
      else
        end = middle;
    }
    if (!after)
      return false;
    if (children->items[after - 1].addr == entry->addr)
      return depth > 0;
    *parent = children->items[after - 1];
  }
  return false;
}

/* NULL for a scope that is no part of a name, such as a block. */
static const char *scope_name(Dwarf_Die *scope) {
  const char *name = dwarf_diename(scope);
  switch (dwarf_tag(scope)) {
  case DW_TAG_namespace:
    return name ? name : "(anonymous namespace)";
  case DW_TAG_class_type:
  case DW_TAG_structure_type:
  case DW_TAG_union_type:
    return name ? name : "{unnamed type}";
  case DW_TAG_module:
  case DW_TAG_subprogram:
    return name;
  default:
    return NULL;
  }
}

static const char *qualified_name(struct dwarf_names *names, Dwarf_Die entry) {
  const char *own = dwarf_diename(&entry);
  if (!own)
    return NULL;
  OWNED char *name = format_text("%s", own);
  Dwarf_Die parent;
  for (size_t depth = 0; depth < MOST_SCOPES && find_parent(names, &entry, &parent); depth++) {
    const char *scope = scope_name(&parent);
    if (scope) {
      char *longer = format_text("%s::%s", scope, name);
      free(name);
      name = longer;
    }
    entry = declaration_of(parent);
  }
  return intern(names->strings, name);
}

static bool is_c(Dwarf_Die *entry) {
  Dwarf_Die unit;
  int language = dwarf_diecu(entry, &unit, NULL, NULL) ? dwarf_srclang(&unit) : -1;
  return language == DW_LANG_C89 || language == DW_LANG_C || language == DW_LANG_C99 ||
         language == DW_LANG_C11;
}

/* GCC gives no mangled name to a function that is local to its unit, as is every template that
 * takes a lambda. */
static const char *find_name(struct dwarf_names *names, Dwarf_Die *function,
                             Dwarf_Die declaration) {
  const char *mangled = text_of(function, DW_AT_linkage_name);
  if (!mangled)
    mangled = text_of(function, DW_AT_MIPS_linkage_name);
  if (mangled && starts_with(mangled, "_") && !is_c(&declaration))
    return intern(names->strings, mangled);
  return qualified_name(names, declaration);
}

const char *dwarf_names_function(struct dwarf_names *names, Dwarf_Die *function) {
  Dwarf_Die declaration = declaration_of(*function);
  const char *name = map_get(&names->functions, (uintptr_t)declaration.addr);
  if (!name && (name = find_name(names, function, declaration)))
    map_put(&names->functions, (uintptr_t)declaration.addr, (void *)name);
  return name;
}

/* What comes before a `..` may be a link, which only the file system can tell. */
static char *without_links_before_parents(const char *path) {
  const char *last = NULL;
  for (const char *at = path; (at = strstr(at, "/../")); at += strlen("/.."))
    last = at + strlen("/..");
  OWNED char *start = last ? must(strndup(path, (size_t)(last - path))) : NULL;
  OWNED char *real = start && os_is_absolute(start) ? os_real_path(start) : NULL;
  return real ? format_text("%s%s", real, last) : format_text("%s", path);
}

/* Without empty parts, `.` and `NAME/..`. */
static char *normalised(const char *path) {
  OWNED char *words = without_links_before_parents(path);
  ARRAY(const char *) parts = {0};
  char *rest = NULL;
  for (const char *part = strtok_r(words, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
    bool goes_up = strcmp(part, "..") == 0;
    if (goes_up && parts.count && strcmp(parts.items[parts.count - 1], "..") != 0)
      parts.count--;
    else if (goes_up ? !os_is_absolute(path) : strcmp(part, ".") != 0)
      APPEND(parts, part);
  }
  struct text text = {0};
  FOR_EACH (part, parts)
    text_add(&text, "%s%s", text.length || os_is_absolute(path) ? "/" : "", *part);
  free(parts.items);
  return text_take(&text);
}

/* libdw has joined the files that are directly in the directory, which may itself be relative. */
static bool needs_directory(const char *path, const char *directory) {
  return directory && *directory && !os_is_absolute(path) &&
         !(starts_with(path, directory) && path[strlen(directory)] == '/');
}

const char *dwarf_names_file(struct dwarf_names *names, Dwarf_Die *unit, const char *path) {
  const char *file = path ? map_get(&names->files, (uintptr_t)path) : NULL;
  if (file || !path)
    return file;
  const char *directory = text_of(unit, DW_AT_comp_dir);
  OWNED char *joined =
      needs_directory(path, directory) ? format_text("%s/%s", directory, path) : NULL;
  OWNED char *plain = normalised(joined ? joined : path);
  file = intern(names->strings, plain);
  map_put(&names->files, (uintptr_t)path, (void *)file);
  return file;
}

void dwarf_names_free(struct dwarf_names *names) {
  MAP_FOR_EACH (entry, &names->children)
    free(((struct dwarf_entries *)entry->value)->items);
  map_free_with_values(&names->children);
  map_free(&names->functions);
  map_free(&names->files);
}
