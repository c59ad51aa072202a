/* Prints the occupancy of each line of its input, as JSON. A line is either of these, with ? for
 * what is not known:
 *   ARCHITECTURE GROUP SHARED CARVEOUT REGISTERS SCALARS WAVE_SIZE PAIRED
 *   ARCHITECTURE GROUP SHARED CARVEOUT xDESCRIPTOR_IN_HEX */
#include "analysis/occupancy/occupancy.h"
#include "hsa_tools/registers.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static const char *next_word(char **rest) {
  return must(strsep(rest, " \n"));
}

static uint64_t next_number(char **rest) {
  const char *word = next_word(rest);
  return *word == '?' ? GTAP_UNKNOWN : strtoull(word, NULL, 10);
}

static struct registers read_registers(char *rest, const char *architecture) {
  struct registers registers = REGISTERS_UNKNOWN;
  if (*rest != 'x') {
    registers.vector = next_number(&rest);
    registers.scalar = next_number(&rest);
    registers.wave_size = next_number(&rest);
    registers.paired_units = next_number(&rest);
    return registers;
  }
  uint8_t descriptor[64];
  for (size_t at = 0; at < sizeof descriptor; at++)
    descriptor[at] = (uint8_t)strtoul((char[]){rest[1 + 2 * at], rest[2 + 2 * at], 0}, NULL, 16);
  return registers_from_descriptor(descriptor, architecture);
}

static void print_number(const char *name, uint64_t number) {
  if (number == GTAP_UNKNOWN)
    printf("\"%s\": null, ", name);
  else
    printf("\"%s\": %" PRIu64 ", ", name, number);
}

int main(void) {
  char line[512];
  while (fgets(line, sizeof line, stdin)) {
    char *rest = line;
    const char *architecture = next_word(&rest);
    struct configuration_key key = {*architecture == '?' ? NULL : architecture,
                                    {next_number(&rest), GTAP_UNKNOWN, GTAP_UNKNOWN},
                                    RESOURCES_UNKNOWN};
    key.resources.shared_bytes = next_number(&rest);
    key.resources.carveout = next_number(&rest);
    struct registers registers = read_registers(rest, architecture);
    key.resources.registers = registers.vector;
    key.resources.scalar_registers = registers.scalar;
    key.resources.wave_size = registers.wave_size;
    key.resources.paired_units = registers.paired_units;
    struct occupancy occupancy = occupancy_of(&key);
    if (occupancy.unknown) {
      printf("{\"unknown\": \"%s\"}\n", occupancy.unknown);
      continue;
    }
    printf("{");
    for (enum limiter limiter = 0; limiter < LIMITER_COUNT; limiter++)
      print_number(limiter_names[limiter], occupancy.allowed[limiter]);
    print_number("waves", occupancy.waves);
    print_number("most", occupancy.most_waves);
    print_number("next", occupancy.next_waves);
    print_number("accumulators", registers.accumulators);
    printf("\"unit\": \"%s\", \"limited_by\": \"%s\", \"advice\": \"%s\"}\n", occupancy.unit,
           occupancy.limited_by ? occupancy.limited_by : "", occupancy.advice);
  }
  return 0;
}
