#include "report/answer.h"

#include "report/source_text.h"

/* It frees the text. */
static void write_sentence(struct json *json, const char *key, char *text) {
  json_string(json, key, text);
  free(text);
}

static void write_verdict_object(struct json *json, const struct summary *summary) {
  const struct answer *answer = &summary->answer;
  json_open(json, "verdict", '{');
  json_string(json, "bound", bound_names[answer->bound]);
  json_string(json, "message", answer->verdict);
  json_unsigned(json, "process", answer->graph ? answer->graph->process->number : GTAP_UNKNOWN);
  json_unsigned(json, "run_ns",
                answer->graph ? whole_ns(total_of_phases(answer->phase_ns)) : GTAP_UNKNOWN);
  json_unsigned(json, "step_ns", answer->steps ? whole_ns(answer_step_ns(answer)) : GTAP_UNKNOWN);
  write_sentence(json, "health", summary->diagnoses.count ? NULL : describe_health(answer));
  write_sentence(json, "start_up", describe_start_up(answer));
  write_sentence(json, "crowding", describe_crowding(answer));
  json_close(json, '}');
}

static void write_path(struct json *json, const struct answer *answer) {
  static const char *const phase_keys[PHASE_COUNT] = {"start_up", "steady", "ending"};
  if (!answer->graph) {
    json_string(json, "critical_path", NULL);
    return;
  }
  json_open(json, "critical_path", '{');
  for (size_t phase = 0; phase < PHASE_COUNT; phase++) {
    json_open(json, phase_keys[phase], '{');
    for (size_t part = 0; part < PATH_PART_COUNT; part++) {
      OWNED char *key = format_text("%s_ns", path_part_names[part]);
      json_unsigned(json, key, whole_ns(answer->path.parts[phase][part]));
    }
    json_close(json, '}');
  }
  json_open(json, "work", '[');
  FOR_EACH (entry, answer->work.entries) {
    const struct critical_work *work = *entry;
    json_open(json, NULL, '{');
    json_string(json, "name", work->name);
    json_unsigned(json, "ns", whole_ns(work->ns));
    json_close(json, '}');
  }
  json_close(json, ']');
  json_unsigned(json, "own_cost_ns", whole_ns(answer->graph->own_cost_ns));
  json_bool(json, "sampled", is_sampled(answer->graph));
  json_close(json, '}');
}

static void write_prediction(struct json *json, const struct summary *summary, size_t place,
                             const struct prediction *prediction) {
  const struct answer *answer = &summary->answer;
  double saving_ns = total_of_phases(prediction->saving_ns);
  json_signed(json, "saving_ns", timeline_clamp(saving_ns));
  json_unsigned(json, "run_ns", whole_ns(total_of_phases(answer->phase_ns) - saving_ns));
  double steady_ns = answer->phase_ns[PHASE_STEADY] - prediction->saving_ns[PHASE_STEADY];
  json_unsigned(json, "step_ns",
                answer->steps ? whole_ns(time_of_a_step(answer->steps, steady_ns)) : GTAP_UNKNOWN);
  write_sentence(json, "message", describe_prediction(summary, place));
}

static void write_what_ifs(struct json *json, const struct summary *summary) {
  const struct query *query = summary->analysis.query;
  const struct predictions *predictions = &summary->answer.predictions;
  if (!query->what_if_count || !summary->answer.graph) {
    json_string(json, "what_if", NULL);
    return;
  }
  json_open(json, "what_if", '{');
  write_prediction(json, summary, query->what_if_count, &predictions->together);
  json_open(json, "edits", '[');
  for (size_t at = 0; at < query->what_if_count; at++) {
    json_open(json, NULL, '{');
    json_string(json, "name", query->what_ifs[at].name);
    json_string(json, "kind", target_names[predictions->each[at].target]);
    json_real(json, "factor", query->what_ifs[at].factor);
    write_prediction(json, summary, at, &predictions->each[at]);
    json_close(json, '}');
  }
  json_close(json, ']');
  json_close(json, '}');
}

static void write_finding_object(struct json *json, const struct summary *summary,
                                 const struct finding *finding) {
  json_open(json, NULL, '{');
  json_string(json, "code", finding->code);
  json_string(json, "message", finding->message);
  json_strings(json, "evidence", &finding->evidence);
  json_string(json, "remedy", finding->remedy);
  write_sentence(json, "site", finding->site ? describe_own_site(finding->site) : NULL);
  write_sentence(json, "text", source_text_of(summary->profile, finding->site));
  json_string(json, "phase", finding->is_start_up ? "start-up" : "steady");
  json_bool(json, "minor", finding->is_minor);
  json_unsigned(json, "saving_ns", finding->saving_ns);
  json_unsigned(json, "step_saving_ns", finding->step_saving_ns);
  write_sentence(json, "gain", describe_gain(&summary->answer, finding));
  if (finding->example.end > finding->example.start) {
    json_open(json, "example", '{');
    json_signed(json, "start_ns", finding->example.start);
    json_signed(json, "end_ns", finding->example.end);
    json_close(json, '}');
  } else {
    json_string(json, "example", NULL);
  }
  json_close(json, '}');
}

void json_answer(struct json *json, const struct summary *summary) {
  write_verdict_object(json, summary);
  write_path(json, &summary->answer);
  write_what_ifs(json, summary);
  json_open(json, "findings", '[');
  FOR_EACH (finding, summary->answer.findings)
    write_finding_object(json, summary, finding);
  json_close(json, ']');
}
