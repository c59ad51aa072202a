#include "cli/block/members.h"

#include "base/files.h"
#include "base/os/directories.h"
#include "base/os/machine.h"
#include "base/os/processes.h"
#include "cli/pause_flags.h"
#include "format/errors.h"
#include "merge/family.h"
#include "merge/read/scan.h"
#include "recorder/blocks.h"
#include "recorder/pause.h"
#include "support/invocation.h"
#include "support/listing.h"

#include <errno.h>

struct header_before {
  uint8_t id[16];
  struct gtap_header header;
};

/* By the header alone, since the directory may hold the files of a whole job. */
static struct strings possible_paths(const struct block_members *members) {
  struct strings names = {0};
  struct strings paths = {0};
  uint8_t boot_id[16];
  os_boot_id(boot_id);
  list_directory(members->directory, &names);
  FOR_EACH (name, names) {
    OWNED char *path = format_text("%s/%s", members->directory, *name);
    struct gtap_header header;
    if (ends_with(path, GTAP_SUFFIX) && !starts_with(*name, GTAP_LAUNCHER "-") &&
        read_result_header(path, &header) && memcmp(header.boot_id, boot_id, sizeof boot_id) == 0 &&
        header.pid_namespace == os_pid_namespace() &&
        header.process_start >= members->subject_start)
      strings_add(&paths, path);
  }
  strings_free(&names);
  return paths;
}

static bool is_member(const struct block_members *members, const struct source *source) {
  struct numbers ancestors = family_ancestor_ids(source);
  bool found = source->header.pid == members->subject;
  FOR_EACH (ancestor, ancestors)
    found |= *ancestor == members->subject;
  free(ancestors.items);
  return found;
}

struct strings members_paths(const struct block_members *members) {
  struct strings possible = possible_paths(members);
  struct strings paths = {0};
  struct profile profile;
  profile_open(&profile, &possible, "all");
  FOR_EACH (source, profile.sources)
    if (is_member(members, *source))
      strings_add(&paths, (*source)->path);
  profile_close(&profile);
  strings_free(&possible);
  return paths;
}

/* Close it afterwards. */
static bool open_and_set_flags(const struct block_members *members, struct profile *profile) {
  struct strings paths = members_paths(members);
  bool done = true;
  profile_open(profile, &paths, "all");
  FOR_EACH (each, profile->sources) {
    const struct source *source = *each;
    bool by_default = source_setting(source, option_specs[OPTION_PAUSED].name);
    if (may_be_live(source))
      done &=
          pause_flag_set(source, pause_applies(members->directory, &source->header, by_default));
  }
  strings_free(&paths);
  return done;
}

/* Blocks may overlap, so each has an entry of its own in the process's marker. */
static bool leave_marker(struct block_members *members) {
  char path[PATH_MAX];
  struct process_status status;
  if (!os_process_status(members->subject, &status) ||
      !blocks_marker_path(path, members->directory, members->subject)) {
    say("cannot look at process %u: %s", members->subject, strerror(errno));
    return false;
  }
  members->subject_start = status.start_time;
  members->marker = format_text("%s/%u", path, os_process_id());
  if (make_directories(members->marker))
    return true;
  say("cannot write in %s: %s", members->directory, storage_error_text(errno));
  return false;
}

bool members_resume(struct block_members *members) {
  if (!leave_marker(members))
    return false;
  struct profile profile;
  bool done = open_and_set_flags(members, &profile);
  pause_flags_wait_until_awake(&profile);
  FOR_EACH (source, profile.sources) {
    struct header_before *before =
        index_entry(&members->headers_before, (*source)->id, sizeof before->id, sizeof *before);
    read_result_header((*source)->path, &before->header);
  }
  profile_close(&profile);
  return done;
}

void members_pause(struct block_members *members) {
  if (!members->marker)
    return;
  os_remove_directory(members->marker);
  *strrchr(members->marker, '/') = '\0';
  os_remove_directory(members->marker);
  free(members->marker);
  members->marker = NULL;
  struct profile profile;
  open_and_set_flags(members, &profile);
  profile_close(&profile);
}

struct gtap_header members_header_before(const struct block_members *members,
                                         const struct source *source) {
  const struct header_before *before =
      index_find(&members->headers_before, source->id, sizeof source->id);
  return before ? before->header : (struct gtap_header){0};
}

void members_free(struct block_members *members) {
  index_free(&members->headers_before);
}
