#include "analysis/totals/variants.h"

#include "support/text.h"

#include <inttypes.h>

enum { SHOWN_HASH_BITS = 32 };

/* The variants of one name. */
struct family {
  const char *name;
  const struct variant *first;
  size_t count;
  bool programs_differ;
  bool registers_differ;
};

/* How many of a name's variants were built with an option. */
struct option_use {
  struct option_key {
    const char *name;
    const char *option;
  } key;
  const struct variant *last;
  size_t count;
};

struct labelling {
  struct index families;
  struct index options;
  struct index option_lists;
  struct index words;
  struct index labels;
};

const struct variant *variant_of(struct index *variants, const struct command *command) {
  struct variant_key key = {command->kernel, command->origin, command->resources.registers};
  return index_entry(variants, &key, sizeof key, sizeof(struct variant));
}

static struct family *family_of(struct labelling *labelling, const struct variant *variant) {
  return index_entry(&labelling->families, (const void *)&variant->key.name, sizeof(const char *),
                     sizeof(struct family));
}

/* Moves `*at` past the next option, or returns NULL. "-D NAME" is one option. */
static struct option_use *next_option(struct labelling *labelling, const struct variant *variant,
                                      const char **at) {
  static const char blanks[] = " \t\r\n";
  const char *start = *at ? *at + strspn(*at, blanks) : "";
  size_t length = strcspn(start, blanks);
  if (!length)
    return NULL;
  if (length == 2 && start[0] == '-' && strchr("DIU", start[1])) {
    length += strspn(start + length, blanks);
    length += strcspn(start + length, blanks);
  }
  *at = start + length;
  struct option_key key = {variant->key.name, intern_bytes(&labelling->words, start, length)};
  return index_entry(&labelling->options, &key, sizeof key, sizeof(struct option_use));
}

static struct option_use *option_list_of(struct labelling *labelling,
                                         const struct variant *variant) {
  struct option_key key = {variant->key.name, variant->key.origin.options};
  return index_entry(&labelling->option_lists, &key, sizeof key, sizeof(struct option_use));
}

static void count_variant(struct labelling *labelling, const struct variant *variant) {
  struct family *family = family_of(labelling, variant);
  if (!family->count++)
    family->first = variant;
  option_list_of(labelling, variant)->count++;
  family->programs_differ |= variant->key.origin.program != family->first->key.origin.program;
  family->registers_differ |= variant->key.registers != family->first->key.registers;
  const char *at = variant->key.origin.options;
  for (struct option_use *use; (use = next_option(labelling, variant, &at));) {
    use->count += use->last != variant;
    use->last = variant;
  }
}

static void add_differences(struct text *label, struct labelling *labelling,
                            const struct variant *variant) {
  const struct family *family = family_of(labelling, variant);
  const struct variant_key *key = &variant->key;
  /* First, since a narrow table cuts the label's end. */
  if (family->programs_differ && key->origin.program != GTAP_UNKNOWN)
    text_add(label, "program %08" PRIx64, key->origin.program >> SHOWN_HASH_BITS);
  const char *at = key->origin.options;
  for (const struct option_use *use; (use = next_option(labelling, variant, &at));) {
    if (use->count < family->count || family->count == 1) {
      text_separate(label, " ");
      text_add(label, "%s", use->key.option);
    }
  }
  if (family->registers_differ && key->registers != GTAP_UNKNOWN) {
    text_separate(label, ", ");
    text_add(label, "%" PRIu64 " registers", key->registers);
  }
  if (!label->length)
    text_add(label, "%s", family->count == 1 ? "the only one" : "no further options");
}

/* Options that differ only in their order, or in their spaces, would give one label twice. */
static void make_unique(struct text *label, struct labelling *labelling,
                        const struct variant *variant) {
  struct option_key key = {variant->key.name, intern(&labelling->words, label->bytes)};
  struct option_use *use = index_entry(&labelling->labels, &key, sizeof key, sizeof *use);
  if (use->count++)
    text_add(label, " (%zu)", use->count);
}

void variants_label(struct index *variants, struct index *strings) {
  struct labelling labelling = {0};
  FOR_EACH (variant, variants->entries)
    count_variant(&labelling, *variant);
  FOR_EACH (entry, variants->entries) {
    struct variant *variant = *entry;
    struct text label = {0};
    add_differences(&label, &labelling, variant);
    make_unique(&label, &labelling, variant);
    variant->has_own_options = option_list_of(&labelling, variant)->count == 1;
    variant->label = intern(strings, label.bytes);
    free(label.bytes);
  }
  index_free(&labelling.families);
  index_free(&labelling.options);
  index_free(&labelling.option_lists);
  index_free(&labelling.words);
  index_free(&labelling.labels);
}
