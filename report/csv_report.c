/* The summary's tables as one CSV table. A cell is empty where a value is unknown or does not
 * apply. */
#include "report/csv_report.h"

#include "analysis/describe.h"
#include "analysis/occupancy/occupancy.h"
#include "report/export/value.h"
#include "report/summary.h"

#include <inttypes.h>
#include <math.h>

void write_text_cell(FILE *out, const char *text) {
  text = text ? text : "";
  OWNED char *escaped = is_plain_ascii(text) ? NULL : printable(text);
  const char *safe = escaped ? escaped : text;
  bool quoted = strpbrk(safe, ",\";");
  fputc_unlocked(',', out);
  if (quoted)
    fputc_unlocked('"', out);
  /* A spreadsheet would run such a cell as a formula. */
  char first = safe[strspn(safe, " ")];
  if (first && strchr("=+-@", first))
    fputc_unlocked('\'', out);
  for (const char *at = safe; *at; at++) {
    if (*at == '"')
      fputc_unlocked('"', out);
    fputc_unlocked(*at, out);
  }
  if (quoted)
    fputc_unlocked('"', out);
}

static void write_number_cell(FILE *out, bool known, uint64_t number) {
  fputc(',', out);
  if (known)
    fprintf(out, "%" PRIu64, number);
}

static void write_share_cell(FILE *out, double share) {
  fputc(',', out);
  if (!isnan(share))
    fprintf(out, "%.4g", share);
}

static void write_rows(FILE *out, const char *table, const struct index *rows, bool of_calls) {
  FOR_EACH (entry, rows->entries) {
    const struct row *row = *entry;
    const struct durations *durations = &row->durations;
    OWNED char *group = describe_group(&row->key);
    fputs(table, out);
    write_text_cell(out, row->key.name);
    write_text_cell(out, row->key.backend);
    write_text_cell(out, row->key.device_name);
    write_text_cell(out, group);
    write_number_cell(out, true, durations->count);
    write_number_cell(out, of_calls, row->errors);
    write_number_cell(out, gtap_is_transfer(row->kind) && !row->bytes_unknown, row->bytes);
    write_number_cell(out, true, durations->total);
    write_number_cell(out, true, durations->min);
    write_number_cell(out, !of_calls, durations_percentile(durations, 50));
    write_number_cell(out, !of_calls, durations_percentile(durations, 99));
    write_number_cell(out, true, durations->max);
    write_share_cell(out, occupancy_share(row));
    fputc('\n', out);
  }
}

void write_csv(FILE *out, const struct summary *summary) {
  const struct totals *totals = summary->totals;
  fputs("table,name,backend,device,group,count,errors,bytes,total_ns,min_ns,median_ns,p99_ns,"
        "max_ns,occupancy\n",
        out);
  write_rows(out, "kernels", &totals->kernels, false);
  write_rows(out, "transfers", &totals->transfers, false);
  write_rows(out, "other_commands", &totals->other_commands, false);
  write_rows(out, "ranges", &totals->ranges, false);
  write_rows(out, "calls", &totals->calls, true);
}
