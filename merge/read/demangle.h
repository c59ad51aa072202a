#pragma once

struct profile;

/* The interned name of an interned symbol, or the symbol if it cannot be demangled. It remembers
 * each, and counts those that stay mangled for their length or their cost. */
const char *demangled_name(struct profile *profile, const char *symbol);
