/* ROCTX marks and ranges, through the callback that its library offers. */
#pragma once

/* Hooks the program's ROCTX library if it is loaded by now. Cheap once that is settled. */
void markers_attach(void);
