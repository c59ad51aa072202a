/* The passes that every report needs, and what they find. */
#pragma once

#include "analysis/clocks.h"
#include "analysis/collectives/collectives.h"
#include "analysis/findings/object_counts.h"
#include "analysis/lines/lines.h"
#include "analysis/model/model.h"
#include "analysis/timing/timing.h"
#include "analysis/totals/memory_course.h"
#include "analysis/totals/totals.h"

struct analysis {
  struct profile *profile;
  const struct query *query;
  struct totals whole;  /* of every event; findings and diagnoses rest on these */
  struct totals *shown; /* of the events that the query selects; `whole`, if it has no filter */
  struct attribution attribution;
  struct clocks clocks;
  struct timing timing;
  struct object_counts objects;
  struct model model;
  struct memory_course memory_course;
  struct lines lines;
  struct collectives collectives;
};

/* Adds its passes to a walk, which may have others. The analysis must stay in place. */
void analysis_begin(struct analysis *analysis, struct walk *walk);
/* After that walk. */
void analysis_end(struct analysis *analysis);
void analysis_free(struct analysis *analysis);

/* What a process's record lacks. With NULL, what any one's does. */
struct missing analysis_missing(const struct analysis *analysis, const struct process *process);
