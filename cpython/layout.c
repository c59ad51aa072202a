#include "cpython/layout.h"

#include "base/macros.h"

/* tests/python/check_layout.c checks a row against an interpreter's headers, and prints a new one.
 * The values are in the order of the struct. */
/* clang-format off */
static const struct python_layout layouts[] = {
  {9, false, .object = {8, 16, 32, 24}, .text = {24, 32, 2, 48, 72},
   .code = {104, 112, 40, 120, 112, 64, 0, 48, 0, 0, 0, 0}, .frame = {24, 32, 104, 116, 0, 0, 0},
   .thread = {8, 16, 176, 24, 0, 0, 0}, .interpreter = {0, 8, 0}, .runtime = {32, 352, 208},
   .opcodes = {{83}, {144}, {101, 106, 116, 160}, {0}}},
  {10, false, .object = {8, 16, 32, 24}, .text = {24, 32, 2, 48, 72},
   .code = {104, 112, 40, 120, 112, 64, 0, 48, 0, 0, 0, 0}, .frame = {24, 32, 96, 108, 0, 0, 0},
   .thread = {8, 16, 176, 24, 0, 0, 0}, .interpreter = {0, 8, 0}, .runtime = {32, 352, 208},
   .opcodes = {{83}, {144}, {101, 106, 116, 160}, {0}}},
  {11, false, .object = {8, 16, 32, 24}, .text = {24, 32, 2, 48, 72},
   .code = {112, 128, 72, 136, 120, 32, 0, 184, 168, 0, 76, 68}, .frame = {48, 32, 56, 0, 69, 68, 0},
   .thread = {8, 16, 152, 56, 8, 296, 0}, .interpreter = {0, 16, 0}, .runtime = {40, 360, 208},
   .opcodes = {{75, 83}, {34, 144}, {39, 40, 41, 42, 43, 56, 57, 58, 59, 62, 63, 101, 106, 160},
               {47, 48, 55, 116}}},
  {12, false, .object = {8, 16, 32, 24}, .text = {24, 32, 2, 40, 56},
   .code = {112, 128, 68, 136, 120, 32, 92, 192, 176, 0, 76, 0}, .frame = {8, 0, 56, 0, 70, 0, 0},
   .thread = {8, 16, 136, 56, 0, 232, 0}, .interpreter = {0, 72, 384}, .runtime = {40, 0, 208},
   .opcodes = {{75, 83, 121, 242, 247}, {144}, {101},
               {70, 72, 73, 76, 77, 78, 79, 80, 81, 82, 106, 111, 112, 116}}},
  {13, false, .object = {8, 16, 32, 24}, .text = {24, 32, 2, 40, 56},
   .code = {112, 128, 68, 136, 120, 32, 92, 200, 184, 0, 76, 0}, .frame = {8, 0, 56, 0, 70, 0, 0},
   .thread = {8, 16, 152, 72, 0, 232, 40}, .interpreter = {7264, 7344, 16},
   .runtime = {632, 0, 208}, .opcodes = {{35, 36, 103, 239, 240}, {71}, {92},
               {82, 91, 191, 192, 193, 194, 195, 196, 197, 198, 199, 200, 201, 202, 203, 204}}},
  {13, true, .object = {24, 32, 48, 40}, .text = {40, 48, 2, 56, 72},
   .code = {128, 144, 84, 152, 136, 48, 108, 216, 200, 0, 92, 0}, .frame = {8, 0, 56, 0, 70, 0, 0},
   .thread = {8, 16, 152, 72, 0, 232, 40}, .interpreter = {7264, 7344, 16},
   .runtime = {632, 0, 216}, .opcodes = {{35, 36, 103, 239, 240}, {71}, {92},
               {82, 91, 191, 192, 193, 194, 195, 196, 197, 198, 199, 200, 201, 202, 203, 204}}},
  {14, false, .object = {8, 16, 32, 32}, .text = {24, 32, 2, 40, 56},
   .code = {112, 128, 68, 136, 120, 32, 92, 208, 192, 0, 76, 0}, .frame = {8, 0, 56, 0, 74, 0, 0},
   .thread = {8, 16, 152, 72, 0, 232, 44}, .interpreter = {7272, 7344, 16},
   .runtime = {808, 0, 208}, .opcodes = {{34, 35, 246}, {69}, {93},
               {80, 92, 177, 178, 179, 180, 181, 182, 183, 184, 185, 186, 187, 188, 189, 192, 193}}},
  {14, true, .object = {24, 32, 48, 48}, .text = {40, 48, 8, 56, 72},
   .code = {128, 144, 84, 152, 136, 48, 108, 232, 208, 224, 92, 0}, .frame = {8, 0, 56, 0, 78, 0, 72},
   .thread = {8, 16, 152, 72, 0, 232, 44}, .interpreter = {7272, 7344, 16},
   .runtime = {808, 0, 216}, .opcodes = {{34, 35, 246}, {69}, {93},
               {80, 92, 177, 178, 179, 180, 181, 182, 183, 184, 185, 186, 187, 188, 189, 192, 193}}},
  {15, false, .object = {8, 16, 32, 32}, .text = {24, 32, 2, 40, 56},
   .code = {112, 128, 68, 136, 120, 32, 92, 208, 192, 0, 76, 0}, .frame = {8, 0, 56, 0, 74, 0, 0},
   .thread = {8, 16, 176, 72, 0, 256, 48}, .interpreter = {7264, 7336, 16},
   .runtime = {936, 0, 208}, .opcodes = {{32, 33, 245}, {67}, {92},
               {79, 91, 183, 184, 185, 186, 187, 188, 189, 190, 191, 192, 193, 194, 195, 196, 197}}},
};
/* clang-format on */

const struct python_layout *python_layout_of(unsigned minor, bool is_free_threaded) {
  for (size_t at = 0; at < COUNT_OF(layouts) && sizeof(void *) == sizeof(uint64_t); at++)
    if (layouts[at].minor == minor && layouts[at].is_free_threaded == is_free_threaded)
      return &layouts[at];
  return NULL;
}

enum { FIRST_STATING_MINOR = 13 };

/* An offset that the interpreter states, in _Py_DebugOffsets. */
struct stated_offset {
  size_t field;
  uint8_t word[3]; /* in 3.13, 3.14 and 3.15; 0 for none */
  /* Nothing that is left unstated lies in the same struct, so a move does no harm. */
  bool may_move;
};

#define OF(member) offsetof(struct python_layout, member)
static const struct stated_offset stated_offsets[] = {
    {OF(runtime.interpreters), {5, 5, 5}, true},  {OF(interpreter.next), {8, 8, 8}, true},
    {OF(interpreter.threads), {9, 9, 9}, true},   {OF(interpreter.gil), {14, 15, 15}, true},
    {OF(thread.next), {21, 24, 24}, false},       {OF(thread.interpreter), {22, 25, 25}, false},
    {OF(thread.top), {23, 26, 26}, false},        {OF(thread.pthread), {24, 27, 30}, false},
    {OF(frame.caller), {29, 32, 40}, false},      {OF(frame.code), {30, 33, 41}, false},
    {OF(frame.instruction), {31, 34, 42}, false}, {OF(frame.owner), {33, 36, 44}, false},
    {OF(frame.copy), {0, 38, 46}, false},         {OF(code.file), {35, 40, 48}, false},
    {OF(code.plain_name), {36, 41, 49}, false},   {OF(code.name), {37, 42, 50}, false},
    {OF(code.line_table), {38, 43, 51}, false},   {OF(code.first_line), {39, 44, 52}, false},
    {OF(code.bytecode), {43, 48, 56}, false},     {OF(code.copies), {0, 49, 57}, false},
    {OF(object.type), {45, 51, 59}, false},       {OF(object.items), {51, 57, 69}, false},
    {OF(object.length), {65, 75, 87}, false},     {OF(object.bytes), {66, 76, 88}, false},
    {OF(text.state), {68, 78, 90}, false},        {OF(text.ascii_size), {70, 80, 92}, false},
};

bool python_layout_adopt(struct python_layout *layout, const uint64_t stated[PYTHON_STATED_WORDS]) {
  for (size_t at = 0; at < COUNT_OF(stated_offsets); at++) {
    const struct stated_offset *offset = &stated_offsets[at];
    uint16_t *field = (uint16_t *)((char *)layout + offset->field);
    uint8_t word = offset->word[layout->minor - FIRST_STATING_MINOR];
    if (word && offset->may_move && stated[word] <= UINT16_MAX)
      *field = (uint16_t)stated[word];
    if (word && stated[word] != *field)
      return false;
  }
  return true;
}
