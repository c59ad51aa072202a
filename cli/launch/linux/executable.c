#include "cli/launch/linux/executable.h"

#include "base/files.h"
#include "base/os/linux/procfs.h"
#include "base/os/processes.h"
#include "support/tools.h"

#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { SNIFFED_BYTES = 256, LINKER_TIME_LIMIT_S = 20 };

/* The linker's name for this executable's own ELF header. */
extern const ElfW(Ehdr) __ehdr_start; // NOLINT

static char *foreign_architecture(const GElf_Ehdr *header) {
  static const struct {
    unsigned machine;
    const char *name;
  } names[] = {{EM_X86_64, "x86-64"},  {EM_386, "32-bit x86"},    {EM_AARCH64, "aarch64"},
               {EM_ARM, "32-bit Arm"}, {EM_PPC64, "ppc64"},       {EM_RISCV, "RISC-V"},
               {EM_S390, "s390"},      {EM_AMDGPU, "an AMD GPU"}, {EM_CUDA, "an NVIDIA GPU"}};
  if (header->e_machine == __ehdr_start.e_machine)
    return NULL;
  for (size_t at = 0; at < COUNT_OF(names); at++)
    if (names[at].machine == header->e_machine)
      return format_text("%s", names[at].name);
  return format_text("ELF machine type %u", header->e_machine);
}

struct dynamic_facts {
  bool position_independent_program;
  bool needs_libraries;
};

/* Through the program headers, since sections may have been stripped. */
static char *string_at_address(Elf *elf, GElf_Addr address) {
  size_t size = 0;
  const char *image = elf_rawfile(elf, &size);
  GElf_Phdr segment;
  for (int at = 0; image && gelf_getphdr(elf, at, &segment); at++) {
    size_t offset = address - segment.p_vaddr + segment.p_offset;
    if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz && offset < size)
      return must(strndup(image + offset, size - offset));
  }
  return NULL;
}

static struct dynamic_facts read_dynamic(Elf *elf, const GElf_Phdr *segment,
                                         struct executable *executable) {
  struct dynamic_facts facts = {0};
  Elf_Data *data =
      elf_getdata_rawchunk(elf, (int64_t)segment->p_offset, segment->p_filesz, ELF_T_DYN);
  GElf_Dyn entry;
  for (int at = 0; data && gelf_getdyn(data, at, &entry) && entry.d_tag != DT_NULL; at++) {
    facts.needs_libraries |= entry.d_tag == DT_NEEDED;
    executable->is_audited |= entry.d_tag == DT_AUDIT || entry.d_tag == DT_DEPAUDIT;
    facts.position_independent_program |= entry.d_tag == DT_FLAGS_1 && entry.d_un.d_val & DF_1_PIE;
  }
  return facts;
}

static void inspect_elf(Elf *elf, struct executable *executable) {
  GElf_Ehdr header;
  if (!gelf_getehdr(elf, &header))
    return;
  struct dynamic_facts facts = {0};
  GElf_Phdr segment;
  for (int at = 0; gelf_getphdr(elf, at, &segment); at++) {
    if (segment.p_type == PT_DYNAMIC)
      facts = read_dynamic(elf, &segment, executable);
    if (segment.p_type == PT_INTERP && !executable->interpreter)
      executable->interpreter = string_at_address(elf, segment.p_vaddr);
  }
  executable->architecture = foreign_architecture(&header);
  /* The dynamic linker itself and static programs have no interpreter either, yet they run. */
  bool library = !executable->interpreter && !facts.position_independent_program &&
                 (facts.needs_libraries || !header.e_entry);
  if (header.e_type == ET_REL)
    executable->kind = KIND_OBJECT_FILE;
  else if (header.e_type == ET_DYN && library)
    executable->kind = KIND_SHARED_LIBRARY;
  else if (header.e_type == ET_DYN || header.e_type == ET_EXEC)
    executable->kind = KIND_PROGRAM;
}

static void inspect_start(const char *start, size_t length, struct executable *executable) {
  const char *text = skip_byte_order_mark(start);
  if (starts_with(text, "#!")) {
    executable->byte_order_mark = text != start;
    const char *name = text + strlen("#!");
    name += strspn(name, " \t");
    executable->kind = KIND_SCRIPT;
    executable->interpreter = must(strndup(name, strcspn(name, " \t\r\n")));
    executable->crlf = name[strcspn(name, "\r\n")] == '\r';
  } else if (strlen(start) < length && starts_with(start, "MZ")) {
    executable->kind = KIND_WINDOWS_PROGRAM;
  } else {
    /* As in a shell, a script may carry binary data, but not in its first line. */
    const char *at = start;
    while (at < start + length && *at != '\n' &&
           ((unsigned char)*at >= ' ' || *at == '\t' || *at == '\r'))
      at++;
    executable->kind =
        (at == start + length || *at == '\n') && *start != '\x89' ? KIND_TEXT : KIND_DATA;
  }
}

static bool grants_privileges(const char *path, const struct stat *status) {
  return (status->st_mode & S_ISUID && status->st_uid != getuid()) ||
         (status->st_mode & S_ISGID && status->st_gid != getgid()) ||
         (getuid() != 0 && getxattr(path, "security.capability", NULL, 0) > 0);
}

struct executable executable_inspect(const char *path) {
  struct executable executable = {.kind = KIND_UNREADABLE};
  struct stat status;
  if (stat(path, &status) != 0)
    return executable;
  executable.privileged = S_ISREG(status.st_mode) && grants_privileges(path, &status);
  if (!S_ISREG(status.st_mode)) {
    executable.kind = S_ISDIR(status.st_mode) ? KIND_DIRECTORY : KIND_DATA;
    return executable;
  }
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return executable;
  char start[SNIFFED_BYTES + 1] = "";
  ssize_t length = pread(descriptor, start, SNIFFED_BYTES, 0);
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(descriptor, ELF_C_READ_MMAP, NULL);
  executable.kind = KIND_DATA;
  if (elf_kind(elf) == ELF_K_ELF)
    inspect_elf(elf, &executable);
  else if (elf_kind(elf) == ELF_K_AR || starts_with(start, "!<thin>\n"))
    executable.kind = KIND_STATIC_LIBRARY;
  else if (length >= 0)
    inspect_start(start, (size_t)length, &executable);
  elf_end(elf);
  close(descriptor);
  return executable;
}

void executable_free(struct executable *executable) {
  free(executable->interpreter);
  free(executable->architecture);
}

static void take_traced_line(struct dependencies *dependencies, const char *line) {
  const char *arrow = strstr(line, " => ");
  const char *address = strrchr(line, '(');
  const char *version = strstr(line, ": version `");
  line += strspn(line, "\t ");
  if (arrow && strcmp(arrow, " => not found") == 0) {
    APPEND(dependencies->missing, format_text("%.*s", (int)(arrow - line), line));
  } else if (version && strstr(version, "' not found")) {
    const char *name = strchr(version, '`') + 1;
    OWNED char *library = must(strndup(line, (size_t)(version - line)));
    APPEND(dependencies->missing,
           format_text("version %.*s in %s", (int)strcspn(name, "'"), name, base_name(library)));
  } else if (arrow && address > arrow + strlen(" => ")) {
    const char *path = arrow + strlen(" => ");
    APPEND(dependencies->found, format_text("%.*s", (int)(address - 1 - path), path));
  } else if (*line == '/' && address > line && starts_with(address, "(0x")) { /* preloaded */
    APPEND(dependencies->found, format_text("%.*s", (int)(address - 1 - line), line));
  }
}

static bool uses_own_linker(const struct executable *executable) {
  OWNED char *path = os_executable_path();
  struct executable own = executable_inspect(path ? path : OWN_EXECUTABLE);
  bool same = own.interpreter && strcmp(own.interpreter, executable->interpreter) == 0;
  executable_free(&own);
  return same && !executable->is_audited;
}

struct dependencies executable_dependencies(const char *path, bool was_run) {
  struct dependencies dependencies = {0};
  struct executable executable = executable_inspect(path);
  const char *linker = executable.kind == KIND_PROGRAM && executable.interpreter
                           ? base_name(executable.interpreter)
                           : "";
  OWNED char *real_path = realpath(path, NULL);
  /* Any linker but glibc's would ignore the variable, and run the program again. */
  if (real_path && (starts_with(linker, "ld-linux") || starts_with(linker, "ld64.so")) &&
      (was_run || uses_own_linker(&executable))) {
    struct helper_program program = {executable.interpreter,
                                     (const char *[]){executable.interpreter, real_path, NULL},
                                     "LD_TRACE_LOADED_OBJECTS=1", .with_errors = true,
                                     .limit_ns = (uint64_t)LINKER_TIME_LIMIT_S * NS_PER_SECOND};
    struct text output = {0};
    run_into_text(program, &output, &(struct process_ending){0});
    OWNED char *trace = text_take(&output);
    for (char *rest = trace, *line; (line = strsep(&rest, "\n"));)
      take_traced_line(&dependencies, line);
  }
  strings_sort(&dependencies.missing);
  executable_free(&executable);
  return dependencies;
}

void dependencies_free(struct dependencies *dependencies) {
  strings_free(&dependencies->found);
  strings_free(&dependencies->missing);
}
