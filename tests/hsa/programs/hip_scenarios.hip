// `hip_scenarios NAME [ARGUMENT...]` runs one small HIP program; hip/rig.h says what they print.
// They share a translation unit, because compiling HIP's headers takes seconds.
#include "hip/copies.h"
#include "hip/host_functions.h"
#include "hip/launches.h"
#include "hip/memory.h"
#include "hip/mix.h"

#include <sys/resource.h>

int main(int count, char **arguments) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  const rlimit no_core = {};
  setrlimit(RLIMIT_CORE, &no_core);
  for (const Scenario *each = scenarios; each && count > 1; each = each->next) {
    if (is(arguments[1], each->name)) {
      each->run(arguments + 2);
      print_tallies();
      return EXIT_SUCCESS;
    }
  }
  broke("no such scenario");
}
