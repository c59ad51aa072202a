#include "rcprof/files/words.h"

#include "base/files.h"

static const struct {
  char letter;
  const char *entity;
} named[] = {{' ', "&nbsp;"}, {',', "&comma;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'&', "&amp;"}};

char *with_entities(const char *text, const char *specials) {
  OWNED char *safe = printable(text);
  struct text result = {0};
  for (const char *at = safe; *at; at++) {
    size_t which = 0;
    while (which < COUNT_OF(named) && named[which].letter != *at)
      which++;
    if (!strchr(specials, *at))
      text_add_bytes(&result, at, 1);
    else if (which < COUNT_OF(named))
      text_add(&result, "%s", named[which].entity);
    else
      text_add(&result, "&#%d;", *at);
  }
  return text_take(&result);
}

char *without_entities(const char *text) {
  struct text result = {0};
  while (*text) {
    size_t which = 0;
    while (which < COUNT_OF(named) && !starts_with(text, named[which].entity))
      which++;
    bool found = which < COUNT_OF(named);
    text_add_bytes(&result, found ? &named[which].letter : text, 1);
    text += found ? strlen(named[which].entity) : 1;
  }
  return text_take(&result);
}

char *as_cell(const char *text, char separator) {
  /* An entity has a semicolon, which is the usual other separator. */
  OWNED char *safe = with_entities(text, separator == ',' ? " ," : "");
  for (char *at = safe; (at = strchr(at, separator)); at++)
    *at = '_';
  /* A spreadsheet would run it as a formula, or read on to a closing quote. */
  return format_text("%s%s", *safe && strchr("=+-@\"", *safe) ? "_" : "", safe);
}

char *device_word(const struct device *device) {
  const char *name = !device ? NULL : device->architecture ? device->architecture : device->name;
  char *word = format_text("%s", device_is_cpu(device) ? "CPU" : name && *name ? name : "unknown");
  make_safe_for_file_name(word);
  return word;
}

size_t device_number(const struct profile *profile, const struct device *device) {
  size_t number = 1;
  FOR_EACH (entry, profile->devices.entries)
    number += device && ((const struct device *)*entry)->number < device->number &&
              !device_is_cpu(*entry);
  return number;
}

char *numbered_device_word(const struct profile *profile, const struct device *device) {
  OWNED char *word = device_word(device);
  return device_is_cpu(device) ? format_text("%s", word)
                               : format_text("%s%zu", word, device_number(profile, device));
}
