#include "merge/own_lines.h"

#include "merge/own_code.h"
#include "merge/python_packages.h"
#include "support/short_names.h"

struct judged_frame {
  enum code_owner owner;
  const struct own_line *line; /* with OWNER_USER */
  const char *function;
};

/* What the frames of one node are, which is the same in every stack that has them. */
struct judged_place {
  struct stack_key key; /* without its caller */
  ARRAY(struct judged_frame)
  verdicts; /* one for each frame; or one for a library not looked into */
  bool starts_program;
  const char *package;
};

const struct own_line *own_line_at(struct profile *profile, const struct frame *frame) {
  struct own_line_key key = {0};
  if (frame->file)
    key = (struct own_line_key){intern(&profile->strings, frame->file), .line = frame->line,
                                .function = *frame->file == '<' ? frame->function : NULL};
  else
    key = (struct own_line_key){.library = intern(&profile->strings, frame->library),
                                .function = frame->function,
                                .offset = frame->function ? 0 : frame->offset};
  size_t known = profile->own_lines.entries.count;
  struct own_line *line = index_entry(&profile->own_lines, &key, sizeof key, sizeof *line);
  bool is_new = profile->own_lines.entries.count > known;
  /* A line's own function is a better name than that of a lambda or comprehension in it. */
  if (is_new || (line->frame.function && strchr(line->frame.function, '<') && frame->function &&
                 !frame->library && strlen(frame->function) < strlen(line->frame.function)))
    line->frame = *frame;
  return line;
}

static void judge_frames(struct profile *profile, struct judged_place *place) {
  struct frame interpreted;
  struct frame_list frames = frames_of_node(profile, &place->key, &interpreted);
  FOR_EACH (frame, frames) {
    enum code_owner owner = owner_of_frame(profile, frame);
    const struct own_line *line = owner == OWNER_USER ? own_line_at(profile, frame) : NULL;
    APPEND(place->verdicts, (struct judged_frame){owner, line, frame->function});
  }
  if (!place->key.binary) {
    place->starts_program = starts_installed_program(&interpreted);
    place->package = package_of(profile, interpreted.file);
  }
}

static const struct judged_place *judge(struct profile *profile, const struct stack *node) {
  struct stack_key key = node->key;
  key.caller = NULL;
  struct judged_place *place =
      index_entry(&profile->judged_places, &key, sizeof key, sizeof *place);
  if (place->verdicts.count)
    return place;
  const char *path = key.binary ? strchr(key.binary, ' ') : NULL;
  enum code_owner owner = path && path[1] ? owner_of_library(profile, path + 1) : OWNER_USER;
  if (owner == OWNER_USER)
    judge_frames(profile, place);
  else
    APPEND(place->verdicts, (struct judged_frame){.owner = owner});
  return place;
}

/* If the user runs an installed program, the package that it enters first is the nearest thing to
 * their own code. `places` are those of the stack's nodes, innermost first. */
static void guess_from_package(struct profile *profile, const struct stack *stack,
                               const struct judged_place *const *places, size_t count,
                               struct stack_owner *found) {
  const char *package = NULL;
  bool is_started = false;
  for (size_t at = count; at-- > 0 && !package;) {
    package = is_started ? places[at]->package : NULL;
    is_started |= places[at]->starts_program;
  }
  for (size_t at = 0; package && !found->line; at++, stack = stack->key.caller) {
    if (places[at]->package != package)
      continue;
    struct frame frame;
    frames_of_node(profile, &stack->key, &frame);
    *found = (struct stack_owner){own_line_at(profile, &frame), stack, .is_guess = true};
  }
}

struct owner_search {
  struct stack_owner found;
  const char *stub;       /* the function of a launch stub, until the next of the user's frames */
  enum code_owner callee; /* of the frame before */
  bool is_over;
};

/* A function says more than an address within its call, such as that of a linker's stub. */
static bool is_better_guess(const struct own_line *outer, const struct own_line *inner) {
  return !inner ||
         (!inner->key.function && outer->key.function && outer->key.library == inner->key.library);
}

static void take_own_frame(struct owner_search *search, const struct judged_frame *verdict,
                           struct stack_owner owner) {
  bool is_generated = search->stub && is_kernel_of_stub(verdict->function, search->stub);
  search->stub = NULL;
  search->is_over = search->callee == OWNER_GCC_OPENMP && !owner.is_guess;
  if (search->is_over || is_generated ||
      (owner.is_guess && !is_better_guess(owner.line, search->found.line)))
    return;
  search->found = owner;
  search->is_over = !owner.is_guess;
}

static void take_frame(struct owner_search *search, const struct stack *node,
                       const struct judged_frame *verdict, size_t inlined) {
  switch (verdict->owner) {
  case OWNER_USER:
    take_own_frame(
        search, verdict,
        (struct stack_owner){verdict->line, node, inlined, !verdict->line->key.file, false});
    break;
  case OWNER_RUNTIME:
    /* The outermost frame is the program's, whatever its name. */
    if (node->key.caller)
      search->found = (struct stack_owner){.is_runtime_thread = true};
    if (is_launch_stub(verdict->function))
      search->stub = verdict->function;
    break;
  case OWNER_WORKER_START:
    search->is_over = true;
    break;
  case OWNER_INTERPRETER:
    search->found = (struct stack_owner){0};
    break;
  case OWNER_GCC_OPENMP:
  case OWNER_OTHERS:
    break;
  }
  search->callee = verdict->owner;
}

static struct stack_owner search_stack(struct profile *profile, const struct stack *stack) {
  const struct judged_place *places[DEEPEST_STACK];
  size_t count = 0;
  struct owner_search search = {0};
  for (const struct stack *node = stack; node && count < DEEPEST_STACK && !search.is_over;
       node = node->key.caller) {
    const struct judged_place *place = places[count++] = judge(profile, node);
    for (size_t at = 0; at < place->verdicts.count && !search.is_over; at++)
      take_frame(&search, node, &place->verdicts.items[at], at);
  }
  if (!search.found.line)
    guess_from_package(profile, stack, places, count, &search.found);
  return search.found;
}

void own_lines_free(struct profile *profile) {
  FOR_EACH (place, profile->judged_places.entries)
    free(((struct judged_place *)*place)->verdicts.items);
  index_free(&profile->judged_places);
  index_free(&profile->own_lines);
  map_free(&profile->pip_paths);
  map_free_with_values(&profile->stack_owners);
}

const struct stack_owner *stack_owner(struct profile *profile, const struct stack *stack) {
  static const struct stack_owner nobody;
  if (!stack)
    return &nobody;
  struct stack_owner *owner = map_get(&profile->stack_owners, (uintptr_t)stack);
  if (!owner) {
    owner = must(map_get_or_add(&profile->stack_owners, (uintptr_t)stack, sizeof *owner));
    *owner = search_stack(profile, stack);
  }
  return owner;
}

int own_line_compare(const struct own_line *a, const struct own_line *b) {
  if (!a || !b)
    return COMPARE(!a, !b);
  const char *const texts[][2] = {{a->key.file, b->key.file},
                                  {a->key.library, b->key.library},
                                  {a->key.function, b->key.function}};
  for (size_t at = 0; at < COUNT_OF(texts); at++)
    if (texts[at][0] != texts[at][1])
      return strcmp(or_unknown(texts[at][0]), or_unknown(texts[at][1]));
  return a->key.file ? COMPARE(a->key.line, b->key.line) : COMPARE(a->key.offset, b->key.offset);
}

int own_functions_compare(const struct own_line *a, const struct own_line *b) {
  int order = strcmp(or_unknown(a->key.file), or_unknown(b->key.file));
  return order ? order : strcmp(or_unknown(a->frame.function), or_unknown(b->frame.function));
}

char *describe_line(const struct own_line *line) {
  if (!line->key.file)
    return describe_own_site(line);
  return format_text("%s:%u", short_source_name(line->key.file), line->frame.line);
}

char *describe_own_site(const struct own_line *line) {
  struct frame frame = line->frame;
  OWNED char *function = frame.library && frame.function ? short_kernel_name(frame.function) : NULL;
  frame.function = function ? function : frame.function;
  return describe_frame(&frame);
}
