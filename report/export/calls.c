/* The calls with their decoded arguments, as strace would print them. */
#include "report/export/arguments.h"
#include "report/export/rows.h"

struct call_listing {
  FILE *out;
  bool several_hosts;
  struct text status;
};

static void write_printable(FILE *out, const char *text) {
  OWNED char *safe = is_plain_ascii(text) ? NULL : printable(text);
  fputs_unlocked(safe ? safe : text, out);
}

static void write_quoted(FILE *out, const char *text) {
  struct text escaped = {0};
  for (; *text; text++) {
    if (strchr("\"\\\n", *text))
      text_add_bytes(&escaped, "\\", 1);
    text_add_bytes(&escaped, *text == '\n' ? "n" : text, 1);
  }
  OWNED char *inner = text_take(&escaped);
  fputc_unlocked('"', out);
  write_printable(out, inner);
  fputc_unlocked('"', out);
}

static void write_value(FILE *out, const struct value *value) {
  char buffer[SPELLING_SIZE];
  if (value->type == VALUE_UNKNOWN)
    fputc_unlocked('?', out);
  else if (value->type == VALUE_TEXT)
    write_quoted(out, value->text);
  else
    write_printable(out, value_spelling(value, buffer));
}

static void write_member(FILE *out, const struct member *member) {
  write_printable(out, member->name);
  fputs_unlocked(member->is_list ? "=[" : "=", out);
  for (size_t at = 0; at < member->count; at++) {
    fputs_unlocked(at ? ", " : "", out);
    write_value(out, &member->values[at]);
  }
  fputs_unlocked(member->is_list ? "]" : "", out);
}

static void write_seconds(FILE *out, int64_t ns) {
  write_fixed_point(out, ns, 9);
}

static void write_opening(const struct call_listing *listing, const struct event *call) {
  FILE *out = listing->out;
  write_seconds(out, call->start);
  fputc_unlocked(' ', out);
  if (listing->several_hosts) {
    write_printable(out, call->source->host);
    fputc_unlocked(':', out);
  }
  struct value ids[] = {unsigned_value(call->source->header.pid), unsigned_value(call->thread)};
  for (size_t at = 0; at < COUNT_OF(ids); at++) {
    write_value(out, &ids[at]);
    fputc_unlocked(at ? ' ' : '/', out);
  }
  write_printable(out, call->call.function->name);
}

static void write_call(void *context, const struct event *call) {
  struct call_listing *listing = context;
  FILE *out = listing->out;
  struct arguments arguments;
  arguments_decode(&arguments, call);
  write_opening(listing, call);
  fputc_unlocked('(', out);
  for (size_t at = 0; at < arguments.count; at++) {
    fputs_unlocked(at ? ", " : "", out);
    write_member(out, &arguments.members[at]);
  }
  fputs_unlocked(") = ", out);
  struct value status = status_value(call, &listing->status);
  write_printable(out, value_is_known(&status) ? status.text : "?");
  fputs_unlocked(" <", out);
  write_seconds(out, (int64_t)event_ns(call));
  fputs_unlocked(">\n", out);
  arguments_free(&arguments);
}

static void write_open_call(void *context, const struct event *call) {
  const struct call_listing *listing = context;
  write_opening(listing, call);
  fputs_unlocked("(...) = ? <unfinished>\n", listing->out);
}

void write_calls(const struct export_job *job) {
  struct call_listing listing = {.out = job->out};
  FOR_EACH (source, job->profile->sources)
    listing.several_hosts |= (*source)->host != job->profile->sources.items[0]->host;
  export_walk(
      job, (struct pass){.state = &listing,
                         .take = {[EVENT_CALL] = write_call, [EVENT_OPEN_CALL] = write_open_call}});
  free(listing.status.bytes);
}
