#include "report/arguments.h"

#include <inttypes.h>

static char *flag_names(const struct api *api, struct slice set, uint64_t flags) {
  const char *whole = api_constant_name(api, set, flags);
  if (whole)
    return format_text("%s", whole);
  struct text text = {0};
  uint64_t unnamed = 0;
  for (uint64_t rest = flags; rest; rest &= rest - 1) {
    const char *name = api_constant_name(api, set, rest & -rest);
    unnamed |= name ? 0 : rest & -rest;
    if (name) {
      text_separate(&text, "|");
      text_add(&text, "%s", name);
    }
  }
  if (unnamed || !flags) {
    text_separate(&text, "|");
    text_add(&text, "%#" PRIx64, unnamed);
  }
  return text_take(&text);
}

/* Pointers, and whatever has no name, are hexadecimal strings: JSON readers round large numbers. */
static char *as_string(const struct api *api, const struct parameter *parameter, uint64_t value) {
  if (slice_equals(parameter->type, "flags"))
    return flag_names(api, parameter->set, value);
  const char *name =
      slice_equals(parameter->type, "enum") ? api_constant_name(api, parameter->set, value) : NULL;
  return name ? format_text("%s", name) : format_text("0x%" PRIx64, value);
}

static void write_value(struct json *json, const char *key, const struct call_event *call,
                        const struct parameter *parameter, size_t field) {
  uint64_t value = call->record->fields[field];
  struct slice text = record_text(call->record, field);
  if (text.bytes || value == GTAP_UNKNOWN) {
    json_bytes(json, key, text.bytes, text.length);
  } else if (slice_equals(parameter->type, "uint")) {
    json_unsigned(json, key, value);
  } else if (slice_equals(parameter->type, "int")) {
    json_signed(json, key, gtap_to_signed(value));
  } else if (slice_equals(parameter->type, "bool")) {
    json_bool(json, key, value);
  } else {
    OWNED char *string = as_string(call->origin.source->api, parameter, value);
    json_string(json, key, string);
  }
}

void write_arguments(struct json *json, const char *key, const struct call_event *call) {
  const char *at = call->function->parameters;
  const uint64_t *fields = call->record->fields;
  size_t field = CALL_FIRST_PARAMETER;
  json_open(json, key, '{');
  for (struct parameter parameter; api_next_parameter(&at, &parameter) && parameter.width &&
                                   parameter.width <= CODEC_MAX_FIELDS - field;
       field += parameter.width) {
    OWNED char *name = must(strndup(parameter.name.bytes, parameter.name.length));
    if (parameter.width == 1 || fields[field] == GTAP_UNKNOWN) {
      write_value(json, name, call, &parameter, field);
      continue;
    }
    json_open(json, name, '[');
    for (size_t item = field; item < field + parameter.width && fields[item] != GTAP_UNKNOWN;
         item++)
      write_value(json, NULL, call, &parameter, item);
    json_close(json, ']');
  }
  json_close(json, '}');
}
