/* All that the statements in opencl.api may use. */
#pragma once

#include "layer/builds.h"
#include "layer/command_buffers.h"
#include "layer/commands.h"
#include "layer/devices.h"
#include "layer/enqueue.h"
#include "layer/events.h"
#include "layer/extensions.h"
#include "layer/idle_loaders.h"
#include "layer/kernels.h"
#include "layer/memory.h"
#include "layer/programs.h"
#include "layer/queues.h"
#include "layer/svm.h"
#include "layer/variants.h"
#include "recorder/arguments.h"
#include "recorder/guest.h"
