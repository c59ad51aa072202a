/* The lines at the top of rcprof's files. `mark` is what starts each. */
#pragma once

#include "rcprof/files/files.h"

void write_header(FILE *out, const char *mark, const char *key, const char *value);
void write_list_header(FILE *out, const char *mark, const char *key, const struct strings *items);

void write_version_header(FILE *out, const char *mark);
void write_program_headers(FILE *out, const char *mark, const struct rcprof_session *session);
void write_environment_headers(FILE *out, const char *mark, const struct rcprof_session *session);
void write_system_headers(FILE *out, const char *mark, const struct rcprof_session *session);
/* `joint` stands between key and value. */
void write_device_headers(FILE *out, const char *mark, const char *joint,
                          const struct profile *profile);
