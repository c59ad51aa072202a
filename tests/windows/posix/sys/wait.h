/* The scenarios that fork are compiled, and not run. */
#pragma once

#define fork() (-1)
#define wait(status) abort()
