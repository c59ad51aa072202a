/* Writers of every selected event, in order of time. docs/exports.md describes their output. */
#pragma once

#include "analysis/lines/lines.h"
#include "analysis/timing/step_numbers.h"

struct export_job {
  struct profile *profile;
  const struct query *query;
  FILE *out;
  const char *path;           /* of `out`; NULL unless it is a regular file */
  bool with_values;           /* timelines get kernel arguments and fill patterns */
  struct step_numbers *steps; /* empty, unless the format shows steps */
};

/* On failure, each sets the profile's error. The caller checks `out` for errors. */
typedef void exporter(const struct export_job *job);
exporter write_perfetto, write_chrome, write_event_csv, write_folded;
/* Writes to the path, which must name an empty file. */
exporter write_sqlite;
/* Whether a file is an SQLite database, other than just as write_sqlite makes one. */
bool is_foreign_database(const char *path);
/* A line for each call, as strace would print it. */
exporter write_calls;
/* A JSON object for each event. */
exporter write_json_lines;

static inline struct pass export_pass(const struct export_job *job, struct pass pass) {
  pass.selected_only = true;
  pass.across_hosts = true;
  pass.out = job->out;
  return pass;
}

/* Runs a writer's pass, which need only have its state and its functions. */
static inline void export_walk(const struct export_job *job, struct pass pass) {
  walk_once(job->profile, job->query, export_pass(job, pass));
}

/* The same, with the pass for lines after it. Free those. */
static inline void export_walk_with_lines(const struct export_job *job, struct pass pass,
                                          struct lines *lines, struct line_observer observer) {
  struct walk walk = {.profile = job->profile, .query = job->query};
  walk_add(&walk, export_pass(job, pass));
  lines_observe(lines, &walk, observer);
  walk_run(&walk);
  lines_end(lines);
}
