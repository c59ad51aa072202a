#include "cli/output/output.h"

#include "base/files.h"
#include "cli/command.h"
#include "cli/output/draft.h"
#include "cli/output/inputs.h"
#include "format/errors.h"
#include "merge/read/scan.h"
#include "report/export/export.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Why a regular file must stay as it is; or NULL. */
static const char *reason_to_keep(const struct target *target, bool merging) {
  const struct stat *status = &target->status;
  enum file_kind kind = file_kind_of(target->path);
  if (kind == FILE_RESULT || (kind == FILE_MERGED && !merging))
    return "holds results, which gputap never overwrites";
  if (kind != FILE_MERGED && inputs_include(status))
    return "is one of the inputs";
  if (is_foreign_database(target->path))
    return "is a database with tables or views that gputap did not make";
  if (target->is_descriptor)
    return NULL;
  /* A hard link keeps the owner of the file that it leads to. */
  if (target->is_in_public_place && status->st_nlink > 1)
    return "is a hard link in a directory where anyone could have planted it";
  if (!(status->st_mode & 0222) || eaccess(target->path, W_OK) != 0)
    return "is read-only";
  mode_t mode = status->st_mode & 0777;
  if (geteuid() && status->st_uid != geteuid() && inputs_limit_mode(mode, status->st_gid) != mode)
    return "is another user's, and more readable than the inputs";
  return NULL;
}

static int open_descriptor(struct output *output) {
  const struct target *target = &output->target;
  if (target->own_descriptor >= 0)
    return fcntl(target->own_descriptor, F_DUPFD_CLOEXEC, 0);
  if (target->is_descriptor || (target->exists && !S_ISREG(target->status.st_mode)))
    return open(target->path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
  return draft_create(target, &output->draft);
}

static bool release(struct output *output, int error) {
  if (error)
    say("cannot write %s: %s", output->path, storage_error_text(error));
  draft_discard();
  free(output->target.path);
  free(output->draft);
  return !error;
}

static bool refuse(struct output *output, const char *reason) {
  say("%s %s; choose another name", output->path, reason);
  release(output, 0);
  return false;
}

bool output_open(struct output *output, const char *path, bool merging) {
  *output = (struct output){.stream = stdout, .path = path ? path : "-"};
  struct target *target = &output->target;
  bool standard = strcmp(output->path, "-") == 0 || strcmp(path, "/dev/stdout") == 0;
  int error = standard ? 0 : target_find(target, path);
  if (error)
    return release(output, error);
  bool is_regular = target->exists && S_ISREG(target->status.st_mode);
  if (merging && (standard || target->is_descriptor || (target->exists && !is_regular)))
    return refuse(output, "is a stream or a device, and a merged file needs a name of its own");
  const char *reason = is_regular ? reason_to_keep(target, merging) : NULL;
  if (reason)
    return refuse(output, reason);
  if (standard)
    return true;
  int descriptor = open_descriptor(output);
  output->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
  if (!output->stream)
    release(output, errno);
  return output->stream;
}

bool output_commit(struct output *output) {
  if (output->stream == stdout)
    return true;
  /* A network file system may tell of a full disk only when a descriptor is closed. */
  int draft = output->draft ? fcntl(fileno(output->stream), F_DUPFD_CLOEXEC, 0) : -1;
  bool failed_earlier = ferror(output->stream);
  int error = fclose(output->stream) == 0 ? 0 : errno;
  /* A stream does not keep the reason, so ask again. */
  if (!error && failed_earlier)
    error = draft >= 0 && write(draft, "", 1) < 0 ? errno : EIO;
  if (!error && output->draft)
    error = draft_publish(draft, &output->target);
  if (draft >= 0)
    close(draft);
  return release(output, error);
}

void output_abandon(struct output *output) {
  if (output->stream != stdout)
    fclose(output->stream);
  release(output, 0);
}

bool output_save(const char *path, const char *bytes, size_t length) {
  struct output output;
  if (!output_open(&output, path, false))
    return false;
  fwrite(bytes, 1, length, output.stream);
  return output_commit(&output);
}

bool output_would_differ(const char *path, const char *bytes, size_t length) {
  struct stat status;
  if (lstat(path, &status) != 0)
    return false;
  size_t old_length = 0;
  OWNED char *old = S_ISREG(status.st_mode) ? read_file(path, length + 1, &old_length) : NULL;
  return !old || old_length != length || memcmp(old, bytes, length) != 0;
}

static bool back_up(const char *path) {
  struct stat status;
  OWNED char *backup = NULL;
  for (unsigned number = 1; !backup || lstat(backup, &status) == 0; number++) {
    free(backup);
    backup = format_text("%s.~%u~", path, number);
  }
  if (rename(path, backup) != 0) {
    say("cannot keep the old %s: %s", path, strerror(errno));
    return false;
  }
  say("the old %s is now %s", path, backup);
  return true;
}

bool output_save_with_backup(const char *path, const char *bytes, size_t length) {
  struct output output;
  if (!output_open(&output, path, false))
    return false;
  fwrite(bytes, 1, length, output.stream);
  if (output.draft && output_would_differ(output.target.path, bytes, length)) {
    if (!back_up(output.target.path)) {
      output_abandon(&output);
      return false;
    }
    output.target.exists = false;
  }
  return output_commit(&output);
}
