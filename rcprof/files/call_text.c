#include "rcprof/files/call_text.h"

#include "base/files.h"
#include "rcprof/files/words.h"
#include "report/export/arguments.h"

uint64_t call_handle(const struct event *call, const char *name) {
  struct arguments arguments;
  uint64_t number = GTAP_UNKNOWN;
  arguments_decode(&arguments, call);
  for (const struct member *member = arguments.members;
       member < arguments.members + arguments.count; member++)
    if (strcmp(member->name, name) == 0 && member->values->type == VALUE_HEX)
      number = member->values->number;
  arguments_free(&arguments);
  return number;
}

static bool is_null(const struct value *value) {
  return !value_is_known(value) || (value->type == VALUE_HEX && !value->number);
}

static void add_value(struct text *text, const struct event *call, const struct value *value) {
  char buffer[SPELLING_SIZE];
  if (is_null(value)) {
    text_add(text, "NULL");
  } else if (value->type == VALUE_TEXT) {
    /* Readers take any of these for the end of the argument or the start of a comment. */
    OWNED char *safe = with_entities(value->text, "();/*\"");
    text_add(text, "\"%s\"", safe);
  } else if (value->type == VALUE_BOOL && is_from(call->source, "opencl")) {
    text_add(text, value->number ? "CL_TRUE" : "CL_FALSE");
  } else {
    text_add(text, "%s", value_spelling(value, buffer));
  }
}

static void add_argument(struct text *text, const struct event *call, const struct member *member) {
  bool is_new_event = call->call.function->traits & GTAP_ENQUEUES &&
                      strcmp(member->name, "event") == 0 && !is_null(member->values);
  if (is_from(call->source, "hsa"))
    text_add(text, "%s=", member->name);
  if (is_program_data(call, member) && member->values->type != VALUE_UNKNOWN) {
    text_add(text, "?");
    return;
  }
  if (!member->is_list && !is_new_event) {
    add_value(text, call, member->values);
    return;
  }
  for (size_t at = 0; at < member->count; at++) {
    text_add(text, at ? "," : "[");
    add_value(text, call, &member->values[at]);
  }
  text_add(text, "]");
}

/* OpenCL's functions that return an object give their status through a last argument. */
static bool has_status_argument(const char *name) {
  return starts_with(name, "cl") && !starts_with(name, "clSVMAlloc") &&
         !starts_with(name, "clGetExtensionFunctionAddress");
}

char *call_text(const struct event *call) {
  const struct source *source = call->source;
  struct text result = {0};
  struct text list = {0};
  struct arguments arguments;
  arguments_decode(&arguments, call);
  for (const struct member *member = arguments.members;
       member < arguments.members + arguments.count; member++) {
    if (strcmp(member->name, "return") == 0) {
      add_value(&result, call, member->values);
    } else {
      text_separate(&list, ";");
      add_argument(&list, call, member);
    }
  }
  arguments_free(&arguments);
  if (result.length && has_status_argument(call->call.function->name)) {
    text_add(&list, ";[");
    api_add_status(&list, source->api, call->call.status);
    text_add(&list, "]");
  }
  /* HSA's stores and atomic operations return nothing. */
  if (!result.length && !(call->call.function->traits & GTAP_CHATTY && is_from(source, "hsa")))
    api_add_status(&result, source->api, call->call.status);
  OWNED char *listed = text_take(&list);
  text_separate(&result, " = ");
  text_add(&result, "%s ( %s", call->call.function->name, listed);
  return text_take(&result);
}
