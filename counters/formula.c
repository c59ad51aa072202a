#include "counters/formula.h"

#include <math.h>
#include <string.h>

enum { DEEPEST_BRACKETS = 32 };

#define DIGITS "0123456789"
#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_" DIGITS

struct parser {
  const char *at;
  formula_lookup *lookup;
  void *context;
  unsigned depth;
  bool failed;
};

bool formula_word_is(struct formula_word word, const char *text) {
  return strlen(text) == word.length && (!word.length || memcmp(word.text, text, word.length) == 0);
}

static bool takes(struct parser *parser, char symbol) {
  parser->at += strspn(parser->at, " \t");
  if (parser->failed || *parser->at != symbol)
    return false;
  parser->at++;
  return true;
}

static struct formula_word take_word(struct parser *parser) {
  parser->at += strspn(parser->at, " \t");
  struct formula_word word = {parser->at, strspn(parser->at, NAME_LETTERS)};
  parser->at += word.length;
  parser->failed |= !word.length;
  return word;
}

static double sum(struct parser *parser);

static double operand(struct parser *parser) {
  double value = 0;
  if (takes(parser, '(')) {
    parser->failed = ++parser->depth > DEEPEST_BRACKETS;
    value = sum(parser);
    parser->depth--;
    parser->failed = !takes(parser, ')');
    return value;
  }
  struct formula_word function = {0};
  struct formula_word name = take_word(parser);
  /* Not strtod(), which follows the program's locale. */
  if (strspn(name.text, DIGITS) == name.length) {
    for (size_t at = 0; at < name.length; at++)
      value = value * 10 + (name.text[at] - '0');
    return value;
  }
  if (takes(parser, '(')) {
    function = name;
    name = take_word(parser);
    parser->failed = !takes(parser, ')');
  }
  parser->failed = parser->failed || !parser->lookup(function, name, &value, parser->context);
  return value;
}

static double product(struct parser *parser) {
  double value = operand(parser);
  for (;;) {
    if (takes(parser, '*')) {
      value *= operand(parser);
    } else if (takes(parser, '/')) {
      double divisor = operand(parser);
      value = divisor == 0 ? NAN : value / divisor;
    } else {
      return value;
    }
  }
}

static double sum(struct parser *parser) {
  double value = product(parser);
  for (;;) {
    if (takes(parser, '+'))
      value += product(parser);
    else if (takes(parser, '-'))
      value -= product(parser);
    else
      return value;
  }
}

bool formula_evaluate(const char *formula, formula_lookup *lookup, void *context, double *value) {
  struct parser parser = {.at = formula, .lookup = lookup, .context = context};
  *value = sum(&parser);
  return takes(&parser, '\0');
}
