#include "cli/launch/program.h"

#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/paths.h"
#include "base/os/windows/win32.h"
#include "cli/launch/windows/pe_file.h"
#include "cli/launch/windows/search.h"
#include "options/options.h"
#include "support/quoting.h"

static int explain_absence(const char *name, bool is_path, struct diagnoses *diagnoses) {
  struct file_status status;
  OWNED char *quoted = shell_word(name);
  OWNED char *directory = os_current_directory();
  if (os_path_status(name, &status) && status.is_directory)
    return program_refuse(diagnoses, name, "it is a directory", "Name the program inside it");
  if (is_path)
    DIAGNOSE(diagnoses, COMMAND_NOT_THERE, name, or_unknown(directory));
  else
    DIAGNOSE(diagnoses, COMMAND_NOT_ON_PATH, quoted,
             ". For one of cmd's own commands, put `cmd /c` before it");
  return STATUS_NOT_FOUND;
}

int program_resolve(const char *name, struct program *program, struct diagnoses *diagnoses) {
  bool is_path = strpbrk(name, "/:");
  *program = (struct program){.path = program_find(name)};
  struct file_status status;
  if (!program->path && is_path && os_path_status(name, &status) && status.is_regular)
    program->path = os_absolute_path(name);
  if (!program->path)
    return explain_absence(name, is_path, diagnoses);
  program->needs_shell = library_is_one_of("*.bat,*.cmd", program->path);
  struct pe_file file = pe_file_read(program->path);
  strings_free(&file.imports);
  if (file.is_dll)
    return program_refuse(diagnoses, program->path, "it is a DLL",
                          "Profile the program that uses it");
  if (!file.machine && !library_is_one_of("*.bat,*.cmd,*.com,*.exe", program->path))
    return program_refuse(
        diagnoses, program->path, "it is neither a Windows program nor a batch file",
        "Name the program that runs it first, such as python or `powershell -File`");
  return 0;
}

int program_explain_failure(const struct program *program, int error, struct diagnoses *diagnoses) {
  struct pe_file file = pe_file_read(program->path);
  strings_free(&file.imports);
  if (error == error_of(ELEVATION_IS_REQUIRED))
    return program_refuse(
        diagnoses, program->path, "it asks for an administrator's rights",
        "In an administrator's prompt, run `gputap system install`, and then this again");
  if (file.machine == MACHINE_X86) {
    DIAGNOSE(diagnoses, PROGRAM_OF_32_BITS, program->path);
    return STATUS_NOT_EXECUTABLE;
  }
  if (file.machine && file.machine != MACHINE_X86_64)
    return program_refuse(diagnoses, program->path, "it was built for another processor",
                          "Build it for x86-64");
  if (!file.machine && !program->needs_shell && os_may(MAY_READ, program->path))
    return program_refuse(diagnoses, program->path, "it is no Windows program, or is damaged",
                          "Build it for Windows, or copy it again");
  return program_refuse(diagnoses, program->path, strerror(error),
                        "Check that it starts without gputap");
}
