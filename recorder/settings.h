/* The values of the recording options, gathered from flags, variables and files. */
#pragma once

#include "recorder/options.h"

#define CONFIG_VARIABLE "GPUTAP_CONFIG"
#define DEFAULT_OUTPUT "gputap-results"

struct settings {
  struct {
    char *text; /* NULL if the option is not set */
    uint64_t number;
  } values[OPTION_COUNT];
  /* The first mistake found, with its place; or empty. The option at fault stays as it was. */
  char error[1024];
};

/* Reads /etc/gputap.conf, then `config` (else $GPUTAP_CONFIG, else ./gputap.conf), then the
 * variables. Later ones win. */
void settings_load(struct settings *settings, const char *config);

/* Reads the text of a settings file, and changes it in doing so. */
void settings_parse(struct settings *settings, char *text, size_t length, const char *path);

/* `place` is where the user wrote the value, for the error. */
void settings_set(struct settings *settings, enum option_id id, const char *text,
                  const char *place);

bool settings_want_api(const struct settings *settings, enum backend api);
void settings_free(struct settings *settings);
