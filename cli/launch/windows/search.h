/* Finds a program as cmd does. */
#pragma once

/* Its absolute path, as a new string; or NULL. */
char *program_find(const char *name);
