/* The values of the recording options, gathered from flags, variables and files. */
#pragma once

#include "base/macros.h"
#include "base/os/names.h"
#include "options/options.h"

#define CONFIG_VARIABLE "GPUTAP_CONFIG"
/* The layers that the user had in OPENCL_LAYERS, which now follow gputap there. */
#define OTHER_LAYERS_VARIABLE "GPUTAP_OTHER_LAYERS"
#define SYSTEM_CONFIG OS_SETTINGS "/gputap.conf"
#define DEFAULT_OUTPUT "gputap-results"
/* For programs that SYSTEM_CONFIG selects. */
#define DEFAULT_SYSTEM_OUTPUT OS_SYSTEM_RESULTS
#define DEFAULT_SYSTEM_TOTAL_SIZE "1G"

enum settings_source { FROM_USER, FROM_SYSTEM_FILE, FROM_LOCAL_FILE };

struct settings {
  struct {
    char *text; /* NULL if the option is not set */
    uint64_t number;
    bool by_system; /* SYSTEM_CONFIG set it, to this */
    uint64_t system_number;
  } values[KEY_COUNT];
  /* The first mistake found, with its place; or empty. The option at fault stays as it was. */
  char error[1024];
  enum settings_source reading;
  /* What became of ./gputap.conf. The sets have a bit for each option. */
  struct {
    char *path;
    const char *unread; /* why, if so */
    uint64_t used;
    uint64_t ignored;
  } local;
};

/* Reads /etc/gputap.conf, then `config` (else $GPUTAP_CONFIG, else ./gputap.conf), then the
 * variables. Later ones win. */
void settings_load(struct settings *settings, const char *config);
/* Its two halves. */
void settings_load_files(struct settings *settings, const char *config);
void settings_load_variables(struct settings *settings);

/* For a program that SYSTEM_CONFIG selected, which its directory's settings do not concern. */
void settings_load_selected(struct settings *settings);

/* Adds one file, which may have the keys for system-wide use and need not exist. */
void settings_load_system(struct settings *settings, const char *path);

/* Reads the text of a settings file, and changes it in doing so. */
void settings_parse(struct settings *settings, char *text, size_t length, const char *path);

/* `place` is where the user wrote the value, for the error. False if it is wrong or not allowed. */
bool settings_set(struct settings *settings, enum option_id id, const char *text,
                  const char *place);
/* The same, but adds to the list that the option has. */
bool settings_add(struct settings *settings, enum option_id id, const char *text,
                  const char *place);

/* Sets `error`, unless there is one. */
PRINTF_LIKE(2) void settings_complain(struct settings *settings, const char *format, ...);

bool settings_want_api(const struct settings *settings, enum backend api);
void settings_free(struct settings *settings);

static inline uint64_t settings_sample_rate(const struct settings *settings) {
  return settings->values[OPTION_SAMPLE].text ? settings->values[OPTION_SAMPLE].number
                                              : DEFAULT_SAMPLE_RATE;
}
