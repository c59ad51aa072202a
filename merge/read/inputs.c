#include "merge/read/inputs.h"

#include "base/files.h"
#include "base/os/files.h"
#include "base/os/names.h"
#include "merge/read/scan.h"
#include "support/listing.h"

#include <errno.h>

struct run_age {
  const char *run;
  uint64_t wall_ns;
};

/* A run is as old as its first file. Manual recordings pile up, so theirs is the newest file. */
static const char *latest_run(const struct source_list *found) {
  struct index runs = {0};
  FOR_EACH (entry, *found) {
    const struct source *source = *entry;
    struct run_age *age = index_entry(&runs, &source->run, sizeof source->run, sizeof *age);
    uint64_t began = source->header.base_wall_ns;
    bool manual = strcmp(source->run, MANUAL_RUN) == 0;
    if (!age->wall_ns || (manual ? began > age->wall_ns : began < age->wall_ns))
      age->wall_ns = began;
  }
  struct run_age latest = {0};
  FOR_EACH (entry, runs.entries) {
    const struct run_age *age = *entry;
    if (age->wall_ns >= latest.wall_ns)
      latest = *age;
  }
  index_free(&runs);
  return latest.run;
}

static bool is_chosen(const char *run, const char *chosen) {
  return !chosen || strcmp(chosen, "all") == 0 || strcmp(run, chosen) == 0;
}

static void take_marker(struct profile *profile, const char *path, const char *chosen) {
  const char *name = base_name(path);
  const char *first = strchr(name, '@');
  const char *second = first ? strchr(first + 1, '@') : NULL;
  if (!second)
    return;
  struct unwritten marker = {
      first > name ? intern_bytes(&profile->strings, name, (size_t)(first - name)) : MANUAL_RUN,
      strtoull(first + 1, NULL, 10), (int)strtol(second + 1, NULL, 10),
      strstr(second, GTAP_BEHIND_MARK), NULL};
  struct file_status status;
  OWNED char *place =
      os_path_status(path, &status) && status.is_regular ? read_file(path, PATH_MAX, NULL) : NULL;
  marker.place = place && *place ? intern(&profile->strings, place) : NULL;
  if (is_chosen(marker.run, chosen))
    APPEND(profile->unwritten, marker);
}

/* Changes `*chosen` to the directory's latest run if the user chose none. */
static bool scan_directory(struct profile *profile, const char *path, struct source_list *found,
                           const char **chosen) {
  struct strings names = {0};
  bool readable = list_directory(path, &names);
  if (!readable)
    profile->error = format_text("cannot read %s: %s", path, strerror(errno));
  FOR_EACH (name, names) {
    OWNED char *file = format_text("%s%s%s", path, ends_with(path, "/") ? "" : "/", *name);
    if (readable && ends_with(*name, GTAP_SUFFIX))
      readable = scan_file(profile, file, found);
  }
  if (!*chosen)
    *chosen = latest_run(found);
  FOR_EACH (name, names) {
    OWNED char *file =
        ends_with(*name, GTAP_UNWRITTEN_SUFFIX) ? format_text("%s/%s", path, *name) : NULL;
    if (file)
      take_marker(profile, file, *chosen);
  }
  strings_free(&names);
  return readable;
}

/* Damage in a file of another run is not this profile's. */
static void drop_flaws_of_other_runs(struct profile *profile, const struct source_list *found,
                                     size_t first_flaw) {
  size_t kept = first_flaw;
  for (size_t at = first_flaw; at < profile->flaws.count; at++) {
    bool has_sources = false;
    bool wanted = false;
    FOR_EACH (source, *found) {
      bool here = (*source)->path == profile->flaws.items[at].path;
      has_sources |= here;
      wanted |= here && (*source)->wanted;
    }
    if (wanted || !has_sources)
      profile->flaws.items[kept++] = profile->flaws.items[at];
  }
  profile->flaws.count = kept;
}

static bool gather_one(struct profile *profile, const char *path, const char *chosen,
                       bool *any_directory) {
  struct file_status status;
  if (!os_path_status(path, &status)) {
    profile->error = format_text("cannot read %s: %s", path, strerror(errno));
    return false;
  }
  if (ends_with(path, GTAP_UNWRITTEN_SUFFIX)) {
    take_marker(profile, path, chosen);
    return true;
  }
  struct source_list found = {0};
  size_t first_flaw = profile->flaws.count;
  *any_directory |= status.is_directory;
  bool readable = status.is_directory ? scan_directory(profile, path, &found, &chosen)
                                      : scan_file(profile, path, &found);
  FOR_EACH (entry, found) {
    struct source *source = *entry;
    bool newly_wanted = !source->wanted && is_chosen(source->run, chosen);
    source->wanted |= newly_wanted;
    if (newly_wanted)
      APPEND(profile->sources, source);
    strings_add(source->wanted ? &profile->runs : &profile->other_runs, source->run);
  }
  drop_flaws_of_other_runs(profile, &found, first_flaw);
  free(found.items);
  return readable;
}

bool inputs_gather(struct profile *profile, const char *run) {
  bool any_directory = false;
  FOR_EACH (path, profile->inputs)
    if (!gather_one(profile, *path, run, &any_directory))
      return false;
  strings_sort(&profile->runs);
  strings_sort(&profile->other_runs);
  if (profile->sources.count)
    return true;
  if (profile->other_runs.count) {
    OWNED char *present = shell_line(&profile->other_runs);
    profile->error = format_text("there is no run '%s'; the input holds %s", run, present);
  } else if (!any_directory && profile->flaws.count) {
    profile->error =
        format_text("%s %s", profile->flaws.items[0].path, profile->flaws.items[0].problem);
  }
  return !profile->error;
}
