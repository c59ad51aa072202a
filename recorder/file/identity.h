/* Who wrote a result file: the fixed part of its header, and the records about the process. */
#pragma once

#include "format/format.h"

struct gtap_header identity_new_header(const char *collector, const char *run);

/* `arguments` ends with NULL. If it is NULL, this process's own are recorded. */
void identity_describe_process(char *const *arguments);
