/* Windows' own dbghelp reads the PDB file that belongs to a program or a DLL. */
#include "merge/symbols/binary.h"

#include "base/files.h"
#include "base/os/files.h"
#include "base/os/paths.h"
#include "base/os/windows/images.h"
#include "support/text.h"

#include <dbghelp.h>

enum { LONGEST_SYMBOL = 2000 };

/* Its own address is its name for dbghelp, which keeps a session for each. */
struct binary_file {
  DWORD64 base;
  struct index *strings;
  bool has_pdb; /* lines that Wine reads from DWARF can be wrong, and Windows reads none */
};

union named_symbol {
  SYMBOL_INFOW symbol;
  char room[sizeof(SYMBOL_INFOW) + LONGEST_SYMBOL * sizeof(wchar_t)];
};

static bool may_download;

void binary_allow_downloads(void) {
  may_download = true;
}

static bool read_identity(const char *path, struct image_identity *identity) {
  IMAGE_DOS_HEADER start;
  IMAGE_NT_HEADERS headers;
  int file = os_open_for_reading(path);
  if (file < 0)
    return false;
  bool is_read =
      os_read_at(file, &start, sizeof start, 0) == sizeof start &&
      os_read_at(file, &headers, sizeof headers, (DWORD)start.e_lfanew) == sizeof headers;
  os_close(file);
  if (is_read)
    *identity = identity_of(&headers);
  return is_read;
}

static bool has_build_id(const char *path, const char *build_id) {
  struct image_identity identity;
  struct text actual = {0};
  if (!read_identity(path, &identity))
    return false;
  for (size_t at = 0; at < sizeof identity; at++)
    text_add(&actual, "%02x", ((const uint8_t *)&identity)[at]);
  OWNED char *text = text_take(&actual);
  return strcmp(build_id, text) == 0;
}

/* Beside the file. Only on request does it follow _NT_SYMBOL_PATH, which usually names a server. */
static bool begin_session(struct binary_file *binary, const wchar_t *path) {
  FREED wchar_t *directory = must(_wcsdup(path));
  *wcsrchr(directory, L'\\') = L'\0';
  SymSetOptions(SYMOPT_LOAD_LINES | SYMOPT_UNDNAME | SYMOPT_FAIL_CRITICAL_ERRORS |
                SYMOPT_NO_PROMPTS | SYMOPT_EXACT_SYMBOLS |
                (may_download ? 0 : SYMOPT_IGNORE_NT_SYMPATH | SYMOPT_SECURE));
  return SymInitializeW(binary, may_download ? NULL : directory, FALSE);
}

struct binary_file *binary_open(const char *path, const char *build_id, struct index *strings) {
  const DWORD64 any_base = 0x10000000;
  if (!is_windows_path(path) || (os_names_a_host(path) && !may_download) ||
      !has_build_id(path, build_id))
    return NULL;
  FREED wchar_t *wide = must(wide_path(path));
  struct binary_file *binary = NEW(struct binary_file);
  IMAGEHLP_MODULEW64 module = {.SizeOfStruct = sizeof module};
  binary->strings = strings;
  if (begin_session(binary, wide))
    binary->base = SymLoadModuleExW(binary, NULL, wide, NULL, any_base, 0, NULL, 0);
  binary->has_pdb = SymGetModuleInfoW64(binary, binary->base, &module) && module.SymType == SymPdb;
  return binary;
}

void binary_close(struct binary_file *binary) {
  if (binary)
    SymCleanup(binary);
  free(binary);
}

static SYMBOL_INFOW *prepare(union named_symbol *named) {
  named->symbol =
      (SYMBOL_INFOW){.SizeOfStruct = sizeof named->symbol, .MaxNameLen = LONGEST_SYMBOL};
  return &named->symbol;
}

static const char *name_of(struct binary_file *binary, const SYMBOL_INFOW *symbol) {
  OWNED char *name = must(narrow(symbol->Name));
  return *name ? intern(binary->strings, name) : NULL;
}

/* A symbol without a size is only the nearest one before the address. The unwind tables tell
 * whether its function reaches that far. */
static bool holds(struct binary_file *binary, const SYMBOL_INFOW *symbol, DWORD64 address) {
  if (symbol->Size && binary->has_pdb && !(symbol->Flags & SYMFLAG_EXPORT))
    return address - symbol->Address < symbol->Size;
  const RUNTIME_FUNCTION *function = SymFunctionTableAccess64(binary, address);
  return function && binary->base + function->BeginAddress == symbol->Address;
}

const char *binary_symbol(struct binary_file *binary, uint64_t address) {
  union named_symbol named;
  address += binary->base;
  return binary->base && SymFromAddrW(binary, address, &(DWORD64){0}, prepare(&named)) &&
                 holds(binary, &named.symbol, address)
             ? name_of(binary, &named.symbol)
             : NULL;
}

static struct code_level level_at(struct binary_file *binary, const IMAGEHLP_LINEW64 *line) {
  OWNED char *file = must(plain_path(line->FileName));
  return (struct code_level){.file = intern(binary->strings, file), .line = line->LineNumber};
}

/* MinGW's import library lacks these. */
typedef DWORD WINAPI inline_counter(HANDLE, DWORD64);
typedef BOOL WINAPI inline_query(HANDLE, DWORD64, DWORD, DWORD64, DWORD64, DWORD *, DWORD *);
typedef BOOL WINAPI inline_symbol(HANDLE, DWORD64, ULONG, DWORD64 *, SYMBOL_INFOW *);
typedef BOOL WINAPI inline_line(HANDLE, DWORD64, ULONG, DWORD64, DWORD *, IMAGEHLP_LINEW64 *);
#define DBGHELP(type, name) LOADED_FUNCTION(type, L"dbghelp.dll", name)

static void add_inlined_calls(struct binary_file *binary, DWORD64 address,
                              struct code_levels *levels) {
  inline_counter *count_calls = DBGHELP(inline_counter *, "SymAddrIncludeInlineTrace");
  inline_query *query = DBGHELP(inline_query *, "SymQueryInlineTrace");
  inline_symbol *find_symbol = DBGHELP(inline_symbol *, "SymFromInlineContextW");
  inline_line *find_line = DBGHELP(inline_line *, "SymGetLineFromInlineContextW");
  DWORD count = count_calls && query && find_symbol && find_line ? count_calls(binary, address) : 0;
  DWORD context = 0;
  if (!count || !query(binary, address, 0, address, address, &context, &(DWORD){0}))
    return;
  for (DWORD at = 0; at < MIN(count, MOST_LEVELS - 1); at++) {
    union named_symbol named;
    IMAGEHLP_LINEW64 line = {.SizeOfStruct = sizeof line};
    if (!find_line(binary, address, context + at, 0, &(DWORD){0}, &line))
      continue;
    struct code_level level = level_at(binary, &line);
    if (find_symbol(binary, address, context + at, &(DWORD64){0}, prepare(&named)))
      level.symbol = name_of(binary, &named.symbol);
    APPEND(*levels, level);
  }
}

struct code_levels binary_levels(struct binary_file *binary, uint64_t address) {
  struct code_levels levels = {0};
  IMAGEHLP_LINEW64 line = {.SizeOfStruct = sizeof line};
  address += binary->base;
  if (!binary->has_pdb || !SymGetLineFromAddrW64(binary, address, &(DWORD){0}, &line))
    return levels;
  struct code_level outermost = level_at(binary, &line);
  add_inlined_calls(binary, address, &levels);
  APPEND(levels, outermost);
  return levels;
}
