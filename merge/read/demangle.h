#pragma once

/* A new string, which is a copy if the name is not mangled. */
char *demangle(const char *symbol);
