/* The pass that draws events as slices on tracks. */
#pragma once

#include "report/export/export.h"
#include "report/export/trace_writer.h"

void write_trace(const struct export_job *job, const struct trace_writer *writer);
