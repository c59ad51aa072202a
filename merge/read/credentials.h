/* Takes credentials out of chunks as they are read, for files whose writer did not. */
#pragma once

#include "merge/read/reader.h"

/* Rewrites the reader's payload if it holds any. */
void credentials_remove(struct reader *reader);
