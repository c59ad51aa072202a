/* Streams JSON. Libraries build a tree first and refuse bytes that are not UTF-8; a profile can be
 * larger than memory, and its names can hold any bytes. */
#pragma once

#include "support/text.h"

#include <stdio.h>

struct json {
  FILE *out;
  unsigned expanded_depth; /* members of containers less deep than this get a line each */
  unsigned depth;
  bool has_members;
};

/* In each, `key` is NULL for an element of an array. */
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);
/* NULL and GTAP_UNKNOWN are written as null. */
void json_string(struct json *json, const char *key, const char *text);
void json_bytes(struct json *json, const char *key, const char *bytes, size_t length);
void json_unsigned(struct json *json, const char *key, uint64_t number);
void json_signed(struct json *json, const char *key, int64_t number);
/* null if it is not finite. */
void json_real(struct json *json, const char *key, double number);
void json_bool(struct json *json, const char *key, bool value);
/* null if `whole` is 0. */
void json_ratio(struct json *json, const char *key, double part, uint64_t whole);
void json_strings(struct json *json, const char *key, const struct strings *strings);
struct resources;
/* Members for a kernel's registers and memory. */
void json_resources(struct json *json, const struct resources *resources);
/* Up to three sizes; null if the first is unknown. */
void json_sizes(struct json *json, const char *key, const uint64_t sizes[3]);
