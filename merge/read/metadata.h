/* Reads a source's metadata chunks into the profile. */
#pragma once

#include "merge/read/reader.h"

void metadata_load(struct profile *profile, struct source *source, struct reader *reader);
