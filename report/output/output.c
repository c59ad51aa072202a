#include "report/output/output.h"

#include "base/files.h"
#include "base/os/paths.h"
#include "base/os/processes.h"
#include "base/os/streams.h"
#include "format/errors.h"
#include "merge/read/scan.h"
#include "report/export/export.h"
#include "report/output/draft.h"
#include "report/output/inputs.h"
#include "support/invocation.h"

#include <errno.h>

/* Why a regular file must stay as it is; or NULL. */
static const char *reason_to_keep(const struct target *target, bool merging) {
  const struct file_status *status = &target->status;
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
  if (target->is_in_public_place && status->names > 1)
    return "is a hard link in a directory where anyone could have planted it";
  if (!(status->permissions & 0222) || !os_may(MAY_WRITE, target->path))
    return "is read-only";
  unsigned mode = status->permissions;
  if (os_user_id() && status->owner != os_user_id() &&
      inputs_limit_mode(mode, status->group) != mode)
    return "is another user's, and more readable than the inputs";
  return NULL;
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
  bool is_regular = target->exists && target->status.is_regular;
  if (merging && (standard || target->is_descriptor || (target->exists && !is_regular)))
    return refuse(output, "is a stream or a device, and a merged file needs a name of its own");
  const char *reason = is_regular ? reason_to_keep(target, merging) : NULL;
  if (reason)
    return refuse(output, reason);
  if (standard)
    return true;
  output->stream = draft_open(target, &output->draft);
  if (!output->stream)
    release(output, errno);
  return output->stream;
}

bool output_commit(struct output *output) {
  if (output->stream == stdout)
    return true;
  return release(output, draft_commit(output->stream, &output->target));
}

bool output_flush_standard(void) {
  static bool was_said;
  int error = os_flush_standard_output();
  if (error && !was_said)
    say("cannot write to standard output: %s", strerror(error));
  was_said |= error != 0;
  return !error;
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
  struct file_status status;
  if (!os_link_status(path, &status))
    return false;
  size_t old_length = 0;
  OWNED char *old = status.is_regular ? read_file(path, length + 1, &old_length) : NULL;
  return !old || old_length != length || memcmp(old, bytes, length) != 0;
}

static bool back_up(const char *path) {
  struct file_status status;
  OWNED char *backup = NULL;
  for (unsigned number = 1; !backup || os_link_status(backup, &status); number++) {
    free(backup);
    backup = format_text("%s.~%u~", path, number);
  }
  if (!os_rename_in(OS_CURRENT_DIRECTORY, path, backup)) {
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
