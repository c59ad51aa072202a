#pragma once

/* The name of the directory's file system if a shared mapping can stall or fault there; else NULL.
 */
const char *file_system_unfit_for_mappings(int directory);
