/* The side of a probe that runs in the new process. */
#pragma once

/* `words` are a probe's name and its arguments, and then NULL. */
_Noreturn void probe_main(char **words);
