/* The libraries above HSA that the collector also records. A program may load them at any time. */
#pragma once

/* Hooks those that are loaded by now. Cheap if none has been loaded since the last call. */
void libraries_attach(void);
