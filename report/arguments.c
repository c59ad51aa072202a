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

static struct value as_symbol(struct value value) {
  value.type = VALUE_SYMBOL;
  return value;
}

static struct value decode(struct strings *texts, const struct call_event *call,
                           const struct parameter *parameter, size_t field) {
  const struct api *api = call->origin.source->api;
  uint64_t number = call->record->fields[field];
  struct slice text = record_text(call->record, field);
  if (text.bytes)
    return owned_value(texts, must(strndup(text.bytes, text.length)));
  if (number == GTAP_UNKNOWN || slice_equals(parameter->type, "uint"))
    return unsigned_value(number);
  if (slice_equals(parameter->type, "int"))
    return signed_value(gtap_to_signed(number));
  if (slice_equals(parameter->type, "bool"))
    return number_value(VALUE_BOOL, number != 0);
  if (slice_equals(parameter->type, "flags"))
    return as_symbol(owned_value(texts, flag_names(api, parameter->set, number)));
  const char *name =
      slice_equals(parameter->type, "enum") ? api_constant_name(api, parameter->set, number) : NULL;
  return name ? as_symbol(text_value(name)) : number_value(VALUE_HEX, number);
}

void arguments_decode(struct arguments *arguments, const struct call_event *call) {
  const char *at = call->function->parameters;
  const uint64_t *fields = call->record->fields;
  size_t field = CALL_FIRST_PARAMETER;
  arguments->count = 0;
  arguments->texts = (struct strings){0};
  for (struct parameter parameter; api_next_parameter(&at, &parameter) && parameter.width &&
                                   parameter.width <= CODEC_MAX_FIELDS - field;
       field += parameter.width) {
    struct member *member = &arguments->members[arguments->count++];
    *member = (struct member){.is_list = parameter.width > 1 && fields[field] != GTAP_UNKNOWN,
                              .values = &arguments->values[field]};
    memcpy(member->name, parameter.name.bytes, MIN(parameter.name.length, LONGEST_MEMBER_NAME));
    size_t item = field;
    do
      arguments->values[item] = decode(&arguments->texts, call, &parameter, item);
    while (++item < field + parameter.width && member->is_list && fields[item] != GTAP_UNKNOWN);
    member->count = item - field;
  }
}

void arguments_free(struct arguments *arguments) {
  strings_free(&arguments->texts);
}

bool is_program_data(const struct call_event *call, const struct member *member) {
  const char *function = call->function->name;
  if (strcmp(member->name, "value") == 0)
    return strstr(function, "SetKernel") || strstr(function, "Specialization") ||
           strstr(function, "_fill") || strstr(function, "Memset");
  return strcmp(member->name, "pattern") == 0;
}

void write_arguments(struct json *json, const char *key, const struct call_event *call) {
  struct arguments arguments;
  arguments_decode(&arguments, call);
  json_members(json, key, arguments.members, arguments.count);
  arguments_free(&arguments);
}
