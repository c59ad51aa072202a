#pragma once

#include "merge/query.h"

#include <stdio.h>

/* One page that needs no other file. Writes nothing if the profile gets an error. */
void write_html(FILE *out, struct profile *profile, const struct query *query);
