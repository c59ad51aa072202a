#include "base/spelling.h"

#include "base/macros.h"

#include <string.h>

enum { COMPARED_LENGTH = 128 };

/* Not tolower(): a collector runs under whichever locale the program has set. */
static int fold(char letter) {
  if (letter >= 'A' && letter <= 'Z')
    return letter - 'A' + 'a';
  return letter == '_' ? '-' : letter;
}

size_t spelling_distance(const char *typed, const char *candidate) {
  size_t rows = strnlen(typed, COMPARED_LENGTH);
  size_t columns = strnlen(candidate, COMPARED_LENGTH);
  size_t edits[COMPARED_LENGTH + 1];
  for (size_t column = 0; column <= columns; column++)
    edits[column] = column;
  for (size_t row = 1; row <= rows; row++) {
    size_t diagonal = edits[0];
    edits[0] = row;
    for (size_t column = 1; column <= columns; column++) {
      size_t replaced = diagonal + (fold(typed[row - 1]) != fold(candidate[column - 1]));
      size_t shifted = MIN(edits[column], edits[column - 1]) + 1;
      diagonal = edits[column];
      edits[column] = MIN(replaced, shifted);
    }
  }
  return edits[columns];
}

void suggestion_consider(struct suggestion *suggestion, const char *candidate) {
  size_t distance = spelling_distance(suggestion->typed, candidate);
  if (!suggestion->nearest || distance < suggestion->distance) {
    suggestion->nearest = candidate;
    suggestion->distance = distance;
  }
}
