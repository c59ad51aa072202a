#include "rcprof/files/headers.h"

#include "base/os/machine.h"
#include "base/redaction.h"
#include "rcprof/files/words.h"
#include "support/quoting.h"
#include "support/units.h"

#include <limits.h>

void write_header(FILE *out, const char *mark, const char *key, const char *value) {
  OWNED char *safe = printable(value);
  fprintf(out, "%s%s=%s\n", mark, key, safe);
}

void write_list_header(FILE *out, const char *mark, const char *key, const struct strings *items) {
  struct text list = {0};
  FOR_EACH (item, *items) {
    OWNED char *safe = with_entities(*item, ",");
    text_separate(&list, ",");
    text_add(&list, "%s", safe);
  }
  OWNED char *joined = text_take(&list);
  write_header(out, mark, key, joined);
}

void write_version_header(FILE *out, const char *mark) {
  write_header(out, mark, "ProfilerVersion", RCPROF_VERSION ".0");
}

void write_program_headers(FILE *out, const char *mark, const struct rcprof_session *session) {
  OWNED char *arguments = redacted_shell_line(&session->arguments);
  write_header(out, mark, "Application", session->program);
  write_header(out, mark, "ApplicationArgs", arguments);
}

void write_environment_headers(FILE *out, const char *mark, const struct rcprof_session *session) {
  write_header(out, mark, "WorkingDirectory", session->directory);
  if (session->variables.count)
    write_header(out, mark, "FullEnvironment", session->full_environment ? "1" : "0");
  FOR_EACH (variable, session->variables) {
    OWNED char *safe = must(redact_argument(NULL, *variable));
    write_header(out, mark, "EnvVar", safe);
  }
}

void write_system_headers(FILE *out, const char *mark, const struct rcprof_session *session) {
  char version[256];
  os_version(version, sizeof version);
  write_header(out, mark, "OS Version", version);
  write_header(out, mark, "DisplayName", session->name);
}

void write_device_headers(FILE *out, const char *mark, const char *joint,
                          const struct profile *profile) {
  FOR_EACH (entry, profile->devices.entries) {
    const struct device *device = *entry;
    const struct platform *platform = device->platform ? device->platform : &(struct platform){0};
    struct figure bits = as_plain(sizeof(void *) * CHAR_BIT);
    const struct pair facts[] = {
        {"Platform Vendor", platform->vendor},
        {"Platform Name", platform->name},
        {"Platform Version", platform->version},
        {"CLDriver Version", device->driver},
        {"CLRuntime Version", platform->version},
        {"NumberAppAddressBits", bits.text},
        {"Board Name", device->name},
    };
    OWNED char *word = device_word(device);
    for (size_t at = 0; at < COUNT_OF(facts); at++) {
      OWNED char *safe = printable(or_unknown(facts[at].text));
      fprintf(out, "%sDevice %s %s%s%s\n", mark, word, facts[at].name, joint, safe);
    }
  }
}
