#include "cli/launch/sampling/gate.h"

#include "base/files.h"
#include "base/os/clocks.h"
#include "base/os/files.h"
#include "options/job.h"
#include "recorder/blocks.h"
#include "recorder/pause.h"
#include "support/listing.h"
#include "support/text.h"

#include <string.h>

/* A directory's time of change moves in steps, so a recent one may stand for later changes too. */
enum { SETTLED_NS = 50 * NS_PER_MS, LISTING_REST_FACTOR = 200, AGE_DIVISOR = 4 };

static bool waits_for_capture(const struct gate *gate) {
  return gate->plan->settings->values[OPTION_CAPTURE_RANGE].text;
}

struct gate gate_create(const struct sampling_plan *plan) {
  const struct settings *settings = plan->settings;
  uint64_t opens = settings->values[OPTION_DELAY].number;
  bool closes = settings->values[OPTION_DURATION].text;
  return (struct gate){.plan = plan,
                       .opens_ns = opens,
                       .began_ns = os_steady_ns(),
                       .closes_ns =
                           closes ? opens + settings->values[OPTION_DURATION].number : UINT64_MAX};
}

/* Unless recording may begin at any moment there is no hurry, except to find the devices of a short
 * run. */
static void list_if_changed(struct gate *gate) {
  struct file_status status;
  uint64_t start = os_steady_ns();
  if (start < gate->next_listing_ns)
    return;
  uint64_t cpu_before = os_thread_cpu_ns();
  if (os_path_status(gate->plan->collectors, &status) &&
      status.modified_ns != gate->listed_change_ns) {
    bool is_settled = os_wall_ns() - status.modified_ns > SETTLED_NS;
    gate->listed_change_ns = is_settled ? status.modified_ns : 0;
    strings_free(&gate->names);
    list_directory(gate->plan->collectors, &gate->names);
    gate->listings++;
    gate->lists_a_block = false;
    FOR_EACH (name, gate->names)
      gate->lists_a_block |= ends_with(*name, BLOCKS_MARKER_SUFFIX);
  }
  uint64_t rest = (os_thread_cpu_ns() - cpu_before) * LISTING_REST_FACTOR;
  if (!waits_for_capture(gate) && !gate->is_paused)
    rest += MIN((start - gate->began_ns) / AGE_DIVISOR, NS_PER_SECOND);
  gate->next_listing_ns = start + rest;
}

void gate_begin_round(struct gate *gate) {
  const struct sampling_plan *plan = gate->plan;
  uint64_t elapsed = job_elapsed_ns();
  gate->is_open = elapsed >= gate->opens_ns && elapsed < gate->closes_ns;
  gate->is_paused =
      pause_is_marked(plan->collectors, plan->run, plan->settings->values[OPTION_PAUSED].number);
  gate->has_collector = gate->has_capturing_collector = false;
  if (gate->is_open)
    list_if_changed(gate);
  gate->is_open &= !gate->is_paused || gate->lists_a_block;
}

static bool has_file(const struct gate_entry *entry, uint64_t base_ticks) {
  FOR_EACH (file, entry->files)
    if (file->base_ticks == base_ticks)
      return true;
  return false;
}

static int newest_first(const void *left, const void *right) {
  return COMPARE(((const struct collector_file *)right)->base_ticks,
                 ((const struct collector_file *)left)->base_ticks);
}

static void consider_file(const char *path, struct gate_entry *entry,
                          const struct process_identity *process) {
  struct gtap_header header;
  int file = os_open_for_reading(path);
  if (file < 0)
    return;
  if (os_read_at(file, &header, sizeof header, 0) != sizeof header || header.pid != process->pid ||
      header.pid_namespace != process->pid_namespace ||
      header.process_start != process->start_time || has_file(entry, header.base_ticks)) {
    os_close(file);
    return;
  }
  APPEND(entry->files,
         (struct collector_file){.descriptor = file, .base_ticks = header.base_ticks});
  SORT(entry->files, newest_first);
}

static void find_file(const struct gate *gate, struct gate_entry *entry,
                      const struct process_identity *process) {
  OWNED char *part = format_text("-%u-", process->pid);
  FOR_EACH (name, gate->names) {
    if (!strstr(*name, part) || !ends_with(*name, GTAP_SUFFIX) ||
        starts_with(*name, GTAP_LAUNCHER "-"))
      continue;
    OWNED char *path = format_text("%s/%s", gate->plan->collectors, *name);
    consider_file(path, entry, process);
  }
  entry->listings = gate->listings;
}

void gate_update(struct gate *gate, struct gate_entry *entry,
                 const struct process_identity *process) {
  uint32_t is_outside = 0;
  if (!gate->is_open)
    return;
  entry->is_paused = gate->is_paused && !blocks_include(gate->plan->collectors, process->pid);
  if (entry->listings != gate->listings)
    find_file(gate, entry, process);
  if (!entry->files.count)
    return;
  os_read_at(entry->files.items->descriptor, &is_outside, sizeof is_outside,
             offsetof(struct gtap_header, outside_capture));
  entry->is_outside_capture = is_outside;
  gate->has_collector = true;
  gate->has_capturing_collector |= !is_outside;
}

bool gate_admits_any(const struct gate *gate) {
  if (!gate->is_open)
    return false;
  return gate->has_collector ? gate->has_capturing_collector : !waits_for_capture(gate);
}

bool gate_admits(const struct gate *gate, const struct gate_entry *entry) {
  if (entry->is_paused)
    return false;
  return entry->files.count ? gate->is_open && !entry->is_outside_capture : gate_admits_any(gate);
}

void gate_entry_free(struct gate_entry *entry) {
  FOR_EACH (file, entry->files) {
    os_close(file->descriptor);
    used_devices_free(&file->used);
  }
  free(entry->files.items);
  *entry = (struct gate_entry){0};
}

void gate_free(struct gate *gate) {
  strings_free(&gate->names);
}
