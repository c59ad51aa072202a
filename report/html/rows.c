#include "report/html/rows.h"

#include "report/json.h"
#include "report/notes.h"
#include "support/short_names.h"

#include <string.h>

enum { KERNEL_TABLE_BYTES = 3 << 20, TABLE_BYTES = 1 << 20, MOST_BINS = 32 };
/* About what each takes in the file, without its names. */
enum { BYTES_OF_A_ROW = 600, CONFIGURATION_BYTES = 400, SITE_BYTES = 3000 };

static size_t length_of(const char *text) {
  return text ? strlen(text) : 0;
}

static size_t row_bytes(const void *entry) {
  const struct row *row = entry;
  return BYTES_OF_A_ROW + length_of(row->key.name) +
         row->configurations.count * CONFIGURATION_BYTES;
}

static size_t site_bytes(const void *entry) {
  return SITE_BYTES + length_of(((const struct site *)entry)->key.name);
}

static size_t build_bytes(const void *entry) {
  const struct build *build = entry;
  return BYTES_OF_A_ROW + length_of(build->key.options) + length_of(build->key.log);
}

static size_t line_bytes(const void *entry) {
  const struct own_line *line = ((const struct line_row *)entry)->key.line;
  const struct frame *frame = line ? &line->frame : &(struct frame){0};
  /* The site repeats the names. */
  return BYTES_OF_A_ROW + length_of(frame->library) +
         2 * (length_of(frame->file) + length_of(frame->function));
}

static size_t collective_bytes(const void *entry) {
  return BYTES_OF_A_ROW * ((const struct collective_row *)entry)->sizes.count;
}

/* Returns how many entries it left out. */
static size_t shorten(struct index *table, size_t (*bytes_of)(const void *), size_t room) {
  size_t all = table->entries.count;
  size_t kept = 0;
  for (size_t used = 0; kept < all && used < room; kept++)
    used += bytes_of(table->entries.items[kept]);
  table->entries.count = kept;
  return all - kept;
}

struct left_out {
  size_t kernels, transfers, other_commands, calls, ranges, sites, builds;
};

/* `totals` must be a copy, which shares its rows with the original. */
static struct left_out shorten_tables(struct totals *totals) {
  return (struct left_out){shorten(&totals->kernels, row_bytes, KERNEL_TABLE_BYTES),
                           shorten(&totals->transfers, row_bytes, TABLE_BYTES),
                           shorten(&totals->other_commands, row_bytes, TABLE_BYTES),
                           shorten(&totals->calls, row_bytes, TABLE_BYTES),
                           shorten(&totals->ranges, row_bytes, TABLE_BYTES),
                           shorten(&totals->sites, site_bytes, TABLE_BYTES),
                           shorten(&totals->builds, build_bytes, TABLE_BYTES)};
}

size_t shown_kernel_count(const struct totals *totals) {
  struct totals shown = *totals;
  shorten_tables(&shown);
  return shown.kernels.entries.count;
}

void write_shown_summary(FILE *out, const struct summary *summary) {
  struct summary shown = *summary;
  struct totals shortened = *summary->totals;
  shorten_tables(&shortened);
  shown.totals = &shortened;
  shorten(&shown.analysis.lines.rows, line_bytes, TABLE_BYTES);
  shorten(&shown.analysis.collectives.rows, collective_bytes, TABLE_BYTES);
  shown.is_for_page = true;
  write_json(out, &shown);
}

/* Every bin has equally many buckets, so the scale is close to logarithmic and has no false gaps.
 */
static void write_histogram(struct json *json, const struct durations *durations) {
  if (!durations->buckets.count) {
    json_string(json, "histogram", NULL);
    return;
  }
  uint32_t first = durations->buckets.items[0].number;
  uint32_t spanned = durations->buckets.items[durations->buckets.count - 1].number - first + 1;
  uint32_t per_bin = (spanned + MOST_BINS - 1) / MOST_BINS;
  uint32_t bins = (spanned + per_bin - 1) / per_bin;
  uint64_t counts[MOST_BINS] = {0};
  FOR_EACH (bucket, durations->buckets)
    counts[(bucket->number - first) / per_bin] += bucket->count;

  json_open(json, "histogram", '{');
  json_open(json, "counts", '[');
  for (uint32_t bin = 0; bin < bins; bin++)
    json_unsigned(json, NULL, counts[bin]);
  json_close(json, ']');
  json_open(json, "edges_ns", '[');
  json_unsigned(json, NULL, durations->min);
  for (uint32_t bin = 1; bin < bins; bin++)
    json_unsigned(json, NULL, MIN(bucket_middle(first + bin * per_bin), durations->max));
  json_unsigned(json, NULL, durations->max);
  json_close(json, ']');
  json_close(json, '}');
}

static void write_table(struct json *json, const char *key, const struct index *rows) {
  json_open(json, key, '[');
  FOR_EACH (entry, rows->entries) {
    const struct row *row = *entry;
    json_open(json, NULL, '{');
    if (row->kind == GTAP_KIND_KERNEL) {
      OWNED char *short_name = short_kernel_name(row->key.name);
      json_string(json, "short_name", short_name);
    }
    write_histogram(json, &row->durations);
    json_close(json, '}');
  }
  json_close(json, ']');
}

/* The first row of a finding's line; unknown if the page has none. */
static uint64_t row_of_site(const struct index *lines, const struct answer *answer,
                            const struct own_line *site) {
  for (size_t at = 0; site && at < lines->entries.count; at++) {
    const struct line_row *row = lines->entries.items[at];
    bool is_elsewhere =
        row->key.process && answer->graph && row->key.process != answer->graph->process;
    if (row->key.line == site && !is_elsewhere)
      return at;
  }
  return GTAP_UNKNOWN;
}

void write_row_data(FILE *out, const struct summary *summary) {
  struct json json = {.out = out};
  struct totals shown = *summary->totals;
  struct left_out left_out = shorten_tables(&shown);
  uint64_t kernels_ns = 0;
  uint64_t launches = 0;
  FOR_EACH (entry, summary->totals->kernels.entries) {
    kernels_ns += ((const struct row *)*entry)->durations.total;
    launches += ((const struct row *)*entry)->durations.count;
  }
  json_open(&json, NULL, '{');
  json_string(&json, "version", GPUTAP_VERSION);
  json_unsigned(&json, "kernels_ns", kernels_ns);
  json_unsigned(&json, "launches", launches);
  struct strings limits = describe_limits(summary);
  json_strings(&json, "limits", &limits);
  strings_free(&limits);
  json_bool(&json, "filtered", query_filters(summary->analysis.query));
  write_table(&json, "kernels", &shown.kernels);
  write_table(&json, "transfers", &shown.transfers);
  write_table(&json, "other_commands", &shown.other_commands);
  write_table(&json, "ranges", &shown.ranges);
  json_open(&json, "left_out", '{');
  json_unsigned(&json, "kernels", left_out.kernels);
  json_unsigned(&json, "transfers", left_out.transfers);
  json_unsigned(&json, "other_commands", left_out.other_commands);
  json_unsigned(&json, "calls", left_out.calls);
  json_unsigned(&json, "ranges", left_out.ranges);
  json_unsigned(&json, "sites", left_out.sites);
  json_unsigned(&json, "builds", left_out.builds);
  struct index collectives = summary->analysis.collectives.rows;
  json_unsigned(&json, "collectives", shorten(&collectives, collective_bytes, TABLE_BYTES));
  struct index lines = summary->analysis.lines.rows;
  json_unsigned(&json, "lines", shorten(&lines, line_bytes, TABLE_BYTES));
  json_close(&json, '}');
  json_open(&json, "finding_lines", '[');
  FOR_EACH (finding, summary->answer.findings)
    json_unsigned(&json, NULL, row_of_site(&lines, &summary->answer, finding->site));
  json_close(&json, ']');
  json_close(&json, '}');
}
