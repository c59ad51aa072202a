/* Which installed Python package a file belongs to. */
#pragma once

#include "merge/profile.h"

/* The rest of the path from its package's name on; NULL unless it is in `site-packages` or the
 * like. */
const char *from_package_on(const char *path);
/* The same for a Python file, which may also be in a folder of `pip install --target`. */
const char *from_python_package_on(struct profile *profile, const char *file);

/* "torch", for a file in that package; else NULL. */
const char *package_of(struct profile *profile, const char *file);
