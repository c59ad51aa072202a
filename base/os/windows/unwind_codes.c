/* The codes list what a function's prologue did, last step first. */
#include "base/os/windows/unwind_codes.h"

#include <string.h>

enum {
  PUSH_REGISTER,
  ALLOCATE_LARGE,
  ALLOCATE_SMALL,
  SET_FRAME_POINTER,
  SAVE_REGISTER,
  SAVE_REGISTER_FAR,
  EPILOGUE,
  SAVE_VECTOR = 8,
  SAVE_VECTOR_FAR,
};
enum { HEADER_BYTES = 4, SLOT_BYTES = 2, IS_CHAINED = 4 << 3, RBP = 5, LONGEST_CHAIN = 32 };

/* Offsets are from the stack pointer, or from the frame pointer once that is known to be set. */
struct undoing {
  bool has_frame_pointer;
  int64_t top;
  bool is_rbp_saved;
  int64_t rbp_at;
};

static uint32_t number_at(const uint8_t *bytes, size_t size) {
  uint32_t number = 0;
  memcpy(&number, bytes, size);
  return number;
}

/* 0 for a step that cannot be undone, as is that of an interrupt. */
static size_t slots_of(const uint8_t *code) {
  static const uint8_t slots[16] = {1, 2, 1, 1, 2, 3, [EPILOGUE] = 1, [SAVE_VECTOR] = 2, 3};
  return slots[code[1] & 15] + (size_t)((code[1] & 15) == ALLOCATE_LARGE && code[1] >> 4);
}

/* `frame_start` is what saved registers are counted from. */
static void undo_step(struct undoing *undoing, const uint8_t *code, int64_t frame_start) {
  unsigned step = code[1] & 15U;
  unsigned detail = code[1] >> 4;
  size_t slots = slots_of(code);
  int64_t operand = slots == 2 ? 8 * (int64_t)number_at(code + SLOT_BYTES, 2)
                               : number_at(code + SLOT_BYTES, slots == 3 ? 4 : 0);
  if (detail == RBP &&
      (step == PUSH_REGISTER || step == SAVE_REGISTER || step == SAVE_REGISTER_FAR)) {
    undoing->is_rbp_saved = true;
    undoing->rbp_at = step == PUSH_REGISTER ? undoing->top : frame_start + operand;
  }
  if (step == PUSH_REGISTER)
    undoing->top += 8;
  else if (step == ALLOCATE_SMALL)
    undoing->top += 8 * (int64_t)detail + 8;
  else if (step == ALLOCATE_LARGE)
    undoing->top += operand;
  else if (step == SET_FRAME_POINTER)
    undoing->top = frame_start;
}

/* The walk knows no other frame pointer than rbp. */
static bool undo_prologue(struct undoing *undoing, const uint8_t *info) {
  unsigned frame_register = info[3] & 15U;
  const uint8_t *end = info + HEADER_BYTES + SLOT_BYTES * (size_t)info[2];
  undoing->has_frame_pointer |= frame_register == RBP;
  for (const uint8_t *code = info + HEADER_BYTES; code < end; code += SLOT_BYTES * slots_of(code)) {
    if (!slots_of(code) || SLOT_BYTES * slots_of(code) > (size_t)(end - code))
      return false;
    undo_step(undoing, code, frame_register ? -16 * (int64_t)(info[3] >> 4) : 0);
  }
  return !frame_register || frame_register == RBP;
}

static struct unwind_rule rule_of(const struct undoing *undoing) {
  int64_t end = undoing->top + 8;
  if (end > INT32_MAX || undoing->rbp_at > INT32_MAX)
    return (struct unwind_rule){0};
  return (struct unwind_rule){.base = undoing->has_frame_pointer ? UNWIND_FROM_FRAME
                                                                 : UNWIND_FROM_STACK,
                              .end_offset = (int32_t)end,
                              .return_offset = -8,
                              .frame = undoing->is_rbp_saved ? FRAME_SAVED_AT_END : FRAME_UNCHANGED,
                              .frame_offset = (int32_t)(undoing->rbp_at - end)};
}

/* A part of a function can go on in the entry of another, which follows its codes. */
struct unwind_rule rule_from_unwind_codes(const uint8_t *image, size_t size, uint32_t offset) {
  enum { ENTRY_BYTES = 12, INFO_IN_ENTRY = 8 };
  struct undoing undoing = {0};
  for (int link = 0; link < LONGEST_CHAIN && (size_t)offset + HEADER_BYTES <= size; link++) {
    const uint8_t *info = image + offset;
    size_t end = (size_t)offset + HEADER_BYTES + SLOT_BYTES * (size_t)(info[2] + info[2] % 2);
    bool goes_on = info[0] & IS_CHAINED;
    if (end + (goes_on ? ENTRY_BYTES : 0) > size || !undo_prologue(&undoing, info))
      break;
    if (!goes_on)
      return rule_of(&undoing);
    offset = number_at(image + end + INFO_IN_ENTRY, sizeof offset);
  }
  return (struct unwind_rule){0};
}
