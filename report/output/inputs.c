#include "report/output/inputs.h"

#include "base/os/paths.h"
#include "options/typed_text.h"

static ARRAY(struct read_input {
  struct file_id id;
  uint32_t group;
  bool group_reads;
  bool all_read;
}) inputs;

void inputs_remember(const char *path) {
  struct file_status status;
  if (!os_path_status(path, &status) || !status.is_regular)
    return;
  /* With an access list, the group's bits are only a limit on its entries. */
  bool all_read = status.permissions & OTHERS_READ;
  bool group_reads = status.permissions & GROUP_READS && !os_has_access_list(path);
  APPEND(inputs, (struct read_input){status.id, status.group, group_reads, all_read});
}

void inputs_remember_profile(const struct profile *profile) {
  FOR_EACH (path, profile->files)
    inputs_remember(*path);
}

char *inputs_read_text(const char *path, const char **problem) {
  enum { LARGEST_TEXT = 1 << 30 };
  char *text = typed_read(path, LARGEST_TEXT, problem);
  if (text)
    inputs_remember(path);
  return text;
}

bool inputs_include(const struct file_status *file) {
  FOR_EACH (input, inputs)
    if (is_same_file(input->id, file->id))
      return true;
  return false;
}

unsigned inputs_limit_mode(unsigned mode, uint32_t group) {
  FOR_EACH (input, inputs) {
    if (!input->all_read)
      mode &= ~07U;
    if (!input->all_read && !(input->group_reads && input->group == group))
      mode &= ~070U;
  }
  return mode;
}
