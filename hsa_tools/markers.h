/* ROCTX marks and ranges: libroctx64 offers a callback, and librocprofiler-sdk-roctx a table. */
#pragma once

/* Hooks the ROCTX libraries that are loaded by now. Cheap unless a library has been loaded since
 * the last call. */
void markers_attach(void);
