/* The verdict, the findings and the critical path, as text and as JSON. */
#pragma once

#include "report/json.h"
#include "report/summary.h"

enum { FINDINGS_IN_SUMMARY = 3 };

/* The findings that are not minor, the start-up, and the reader's what-ifs. */
void write_answer(const struct terminal *terminal, const struct summary *summary, size_t most,
                  bool with_evidence);
void write_minor_findings(const struct terminal *terminal, const struct summary *summary,
                          size_t most);
void write_critical_path(const struct terminal *terminal, const struct answer *answer);
/* False if there are no steps, or no lines. */
bool write_step_lines(const struct terminal *terminal, const struct summary *summary, size_t most);

/* These return new strings, or NULL if there is nothing to say. */
char *describe_gain(const struct answer *answer, const struct finding *finding);
char *describe_start_up(const struct answer *answer);
char *describe_health(const struct answer *answer);
char *describe_crowding(const struct answer *answer);
/* With `place` the number of what-ifs, all of them together. */
char *describe_prediction(const struct summary *summary, size_t place);

/* The members `verdict`, `critical_path`, `what_if` and `findings`. */
void json_answer(struct json *json, const struct summary *summary);
