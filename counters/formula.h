/* Arithmetic on counters: whole numbers, names, function(name), + - * / and brackets. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* A piece of the formula, so not terminated. */
struct formula_word {
  const char *text;
  size_t length;
};

bool formula_word_is(struct formula_word word, const char *text);

/* Returns false if there is no such name or function. For a bare name, `function` is empty. */
typedef bool formula_lookup(struct formula_word function, struct formula_word name, double *value,
                            void *context);

/* Returns false if the formula is malformed or a look-up fails. Dividing by zero gives NaN. */
bool formula_evaluate(const char *formula, formula_lookup *lookup, void *context, double *value);
