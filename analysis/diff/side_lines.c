#include "analysis/diff/side_lines.h"

#include <math.h>

enum { MOST_TEXTS = 300, USUAL_SAMPLE_NS = 10 * NS_PER_MS };

struct line_taker {
  struct side_lines *lines;
  struct compared_rows *rows;
  enum side side;
  struct run_facts *run;
  struct profile *profile;
  source_reader *read_source;
  struct lines steady;
  struct map beats; /* by the profile's name of a command */
};

static const char *kept_or_null(const struct line_taker *taker, const char *text) {
  return text ? intern(&taker->rows->strings, text) : NULL;
}

static struct side_line *line_for(const struct line_taker *taker, const struct own_line *own) {
  OWNED char *place = describe_line(own);
  struct side_line_key key = {kept_or_null(taker, own->key.file), kept_or_null(taker, place)};
  struct index *all = &taker->lines->lines;
  size_t known = all->entries.count;
  struct side_line *line = index_entry(all, &key, sizeof key, sizeof *line);
  if (all->entries.count == known)
    return line;
  OWNED char *text =
      taker->lines->texts_sought++ < MOST_TEXTS ? taker->read_source(taker->profile, own) : NULL;
  line->number = own->frame.line;
  line->function = kept_or_null(taker, own->frame.function);
  line->text = kept_or_null(taker, text);
  return line;
}

static void take_rows(const struct line_taker *taker, const struct lines *lines,
                      enum line_scope scope) {
  FOR_EACH (entry, lines->rows.entries) {
    const struct line_row *row = *entry;
    if (!row->key.line)
      continue;
    /* A thread that sleeps in the background holds nothing up. */
    double host_ns = fmax((double)total_of_states(row->state_ns) - (double)row->background_ns, 0);
    struct side_line *line = line_for(taker, row->key.line);
    line->waits |= row->waits != 0;
    line->builds |= row->builds != 0;
    line->allocates |= row->allocations != 0;
    double *sums = line->sums[scope];
    sums[AT_HOST] += host_ns;
    sums[AT_DEVICE] += (double)row->device_ns;
    sums[AT_WAITING] += (double)row->wait_ns;
    sums[AT_LAUNCHES] += (double)row->launches;
    sums[AT_WAITS] += (double)row->waits;
  }
}

/* The sites come with the largest total first. */
static void take_commands(const struct line_taker *taker, const struct totals *totals) {
  FOR_EACH (entry, totals->sites.entries) {
    const struct site *site = *entry;
    const struct own_line *own = stack_owner(taker->profile, site->key.stack)->line;
    struct side_line *line = own ? line_for(taker, own) : NULL;
    if (line && !line->command)
      line->command = compared_kernel_name(taker->rows, taker->side, site->key.name);
  }
}

static void count_launch(void *state, const struct event *launch) {
  struct line_taker *taker = state;
  const char *name = launch->command->name;
  if (!launch->selected || launch->source->process != taker->run->leader)
    return;
  struct run_beat *beat = map_get(&taker->beats, (uintptr_t)name);
  if (!beat) {
    beat = run_beat_named(taker->run, compared_kernel_name(taker->rows, taker->side, name));
    map_put(&taker->beats, (uintptr_t)name, beat);
  }
  beat->in_steady_span += beat != taker->run->main;
}

/* A wait across the span's end has its like across the start, which is counted. */
static void drop_last_wait(void *state, const struct event *wait, const struct own_line *line) {
  struct line_taker *taker = state;
  if (wait->end <= taker->run->steady_span.end)
    return;
  struct line_row *row = lines_row(&taker->steady, line, wait->source->process);
  row->waits--;
  row->wait_ns -= event_ns(wait);
}

static void take_steady_span(struct line_taker *taker, const struct query *whole) {
  struct query query = *whole;
  query.from = taker->run->steady_span.start + 1;
  query.to = taker->run->steady_span.end - 1;
  struct walk walk = {.profile = taker->profile, .query = &query};
  walk_add(&walk, (struct pass){.state = taker,
                                .take = {[EVENT_LAUNCH] = count_launch},
                                .calls = CALLS_SUMMED,
                                .selected_only = true});
  lines_observe(&taker->steady, &walk, (struct line_observer){taker, .take_wait = drop_last_wait});
  walk_run(&walk);
  lines_end(&taker->steady);
  take_rows(taker, &taker->steady, IN_STEADY_SPAN);
  lines_free(&taker->steady);
  map_free(&taker->beats);
}

void side_lines_add_run(struct side_lines *lines, struct compared_rows *rows, enum side side,
                        const struct side_runs *runs, const struct analysis *analysis,
                        source_reader *read_source) {
  const struct sample_totals *samples = &analysis->lines.samples;
  struct line_taker taker = {lines,
                             rows,
                             side,
                             &runs->items[runs->count - 1],
                             analysis->profile,
                             .read_source = read_source};
  if (!analysis->lines.has_stacks)
    return;
  lines->runs_with_lines++;
  lines->runs_with_samples += samples->with_stack != 0;
  lines->runs_with_waits += !taker.run->why_uncounted[COUNT_WAITS];
  if (samples->count)
    lines->sample_ns =
        fmin((double)total_of_states(samples->state_ns) / (double)samples->count, USUAL_SAMPLE_NS);
  take_rows(&taker, &analysis->lines, IN_RUN);
  take_commands(&taker, &analysis->whole);
  if (taker.run->main && taker.run->steady_span.end - 1 > taker.run->steady_span.start)
    take_steady_span(&taker, analysis->query);
}

void side_lines_free(struct side_lines *lines) {
  index_free(&lines->lines);
}
