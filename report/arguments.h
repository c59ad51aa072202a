/* A call's arguments, decoded by the types that its result file gives them. */
#pragma once

#include "merge/walk.h"
#include "report/json.h"

void write_arguments(struct json *json, const char *key, const struct call_event *call);
