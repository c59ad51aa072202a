/* Takes credentials out of chunks as they are read, for files whose writer did not. */
#pragma once

#include "merge/read/reader.h"

/* Rewrites the reader's payload if it holds any. */
void credentials_remove(struct reader *reader);

/* The same for one field: a new string if it has to change, else NULL. `last_argument` is the word
 * before an argument record, or NULL. */
char *credentials_replacement(const struct record *record, size_t field, const char *last_argument);
