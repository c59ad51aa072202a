#include "cli/launch/program.h"

#include "base/files.h"
#include "cli/launch/linux/executable.h"
#include "support/quoting.h"
#include "support/tools.h"

#include <errno.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

/* What can be told without trying. Some of these would start, and then crash or misbehave. */
static int refuse_by_kind(const char *path, const struct executable *file,
                          struct diagnoses *diagnoses) {
  static const char *const descriptions[] = {
      [KIND_DIRECTORY] = "it is a directory",
      [KIND_SHARED_LIBRARY] = "it is a shared library",
      [KIND_STATIC_LIBRARY] = "it is a static library",
      [KIND_OBJECT_FILE] = "it is an object file that has not been linked",
  };
  if (file->kind < COUNT_OF(descriptions) && descriptions[file->kind])
    return program_refuse(diagnoses, path, descriptions[file->kind],
                          file->kind == KIND_DIRECTORY ? "Name the program inside it"
                                                       : "Profile the program that uses it");
  if (file->crlf)
    return program_refuse(diagnoses, path,
                          "it is a script whose #! line has a Windows (CRLF) line ending",
                          "Convert it to Unix line endings, for example with dos2unix");
  if (file->byte_order_mark)
    return program_refuse(diagnoses, path,
                          "it is a script with a byte-order mark before its #! line",
                          "Save it as UTF-8 without that mark");
  return 0;
}

int program_resolve(const char *name, struct program *program, struct diagnoses *diagnoses) {
  *program = (struct program){.path = search_path(name)};
  if (!program->path) {
    OWNED char *quoted = shell_word(name);
    OWNED char *hint = format_text(": ./%s is in the current directory", quoted);
    DIAGNOSE(diagnoses, COMMAND_NOT_ON_PATH, quoted, *name && access(name, F_OK) == 0 ? hint : "");
    return STATUS_NOT_FOUND;
  }
  if (access(program->path, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR)) {
    OWNED char *directory = getcwd(NULL, 0);
    DIAGNOSE(diagnoses, COMMAND_NOT_THERE, name, or_unknown(directory));
    return STATUS_NOT_FOUND;
  }
  struct executable file = executable_inspect(program->path);
  program->needs_shell = file.kind == KIND_TEXT;
  int status = refuse_by_kind(program->path, &file, diagnoses);
  executable_free(&file);
  return status;
}

static int explain_denial(const char *path, struct diagnoses *diagnoses) {
  struct statvfs mount;
  OWNED char *quoted = shell_word(path);
  OWNED char *remedy = format_text("Run `chmod +x %s`, or name its interpreter before it", quoted);
  if (statvfs(path, &mount) != 0)
    return program_refuse(diagnoses, path, "you may not enter its directory",
                          "Check the permissions along its path");
  if (mount.f_flag & ST_NOEXEC)
    return program_refuse(diagnoses, path, "its file system is mounted noexec",
                          "Copy it to another file system");
  return program_refuse(diagnoses, path, "you lack permission to execute it", remedy);
}

static int explain(const char *path, const struct executable *file, int error,
                   struct diagnoses *diagnoses) {
  OWNED char *built_for = format_text("it was built for %s", or_unknown(file->architecture));
  OWNED char *lacks = format_text("its interpreter, %s, %s", or_unknown(file->interpreter),
                                  error == ENOENT ? "does not exist" : "cannot be run");
  if (file->architecture)
    return program_refuse(diagnoses, path, built_for, "Build it for this machine");
  if (file->kind == KIND_WINDOWS_PROGRAM)
    return program_refuse(diagnoses, path, "it is a Windows program", "Build it for Linux");
  if (file->kind == KIND_DATA)
    return program_refuse(diagnoses, path, "it is data: neither a program nor a script",
                          "Name the program that reads it");
  if (file->interpreter && eaccess(path, X_OK) == 0 && (error == ENOENT || error == EACCES))
    return program_refuse(diagnoses, path, lacks,
                          file->kind == KIND_SCRIPT
                              ? "Install that, or correct the #! line"
                              : "Install that C library, or build it on this system");
  if (error == EACCES)
    return explain_denial(path, diagnoses);
  return program_refuse(diagnoses, path, strerror(error), "Check that it starts without gputap");
}

int program_explain_failure(const struct program *program, int error, struct diagnoses *diagnoses) {
  struct executable file = executable_inspect(program->path);
  int status = explain(program->path, &file, error, diagnoses);
  executable_free(&file);
  return status;
}
