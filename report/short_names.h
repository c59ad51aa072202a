#include "support/short_names.h"
