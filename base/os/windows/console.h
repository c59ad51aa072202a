/* The console, which the command shares with its shell and with the programs that it starts. */
#pragma once

/* Has it show UTF-8 and colours. */
void console_take(void);
/* Leaves it as it was found, for another program. */
void console_give_back(void);
