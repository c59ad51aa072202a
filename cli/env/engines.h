/* The options of Docker, Podman and Apptainer. */
#pragma once

#include "cli/env/formats.h"

void print_engine_options(const struct deployment *deployment);
