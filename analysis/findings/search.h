/* Finds the edits of one graph that are worth making.
 *
 * In each round every detector proposes its edit, on top of those that have been taken. The one
 * whose replay saves most is taken next. So no two findings claim the same time. */
#pragma once

#include "analysis/findings/detector.h"

/* In the order in which to follow them, with the minor ones last. */
struct findings {
  struct finding *items;
  size_t count;
  size_t capacity;
  /* The one that they are about, and that the rest of the answer should be; or NULL. */
  const struct wait_graph *graph;
};

void findings_free(struct findings *findings);

/* NULL at the end of all tables. */
const struct detector *detector_at(size_t place);

/* An empty finding, if the detector has nothing to say or is withheld. */
struct finding ask_detector(const struct detector *detector, const struct subject *subject);
void finding_free(struct finding *finding);

/* Whether one of that code and site is among them. */
bool is_listed(const struct findings *findings, const struct finding *finding);

struct findings search_graph(const struct analysis *analysis, const struct wait_graph *graph);
