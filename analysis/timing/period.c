/* A command that comes once in each step recurs at a constant distance. So do those of a layer that
 * a step repeats, and the step is then the longest distance that a fair share of names agree on.
 * Where a run has several loops, the one that computes most has the steps. */
#include "analysis/timing/period.h"

#include "merge/timeline.h"
#include "support/index.h"

#include <string.h>

enum {
  REGULAR_PERCENT = 80,
  COVERED_PERCENT = 60,
  SHARE_OF_BEST_SUPPORT = 4,
  FEWEST_LATE_STEPS = 8,
  FEW_TURNS = 3,
};

/* What tells commands apart, and whether a marker may come several times in a turn. */
struct search_way {
  bool by_device;
  bool by_wait;
  bool repeats;
};

/* The commands that are alike. */
struct likeness {
  struct likeness_key {
    const char *name;
    const struct device *device;
    uint64_t begins_row;
  } key;
  struct numbers places;
};

/* The commands in the order of their launches. Sums are of all before a place. */
struct sequence {
  struct work *work;
  size_t count;
  struct search_way way;
  const struct likeness **likenesses;
  uint64_t *contents; /* a sum does not depend on the order, which streams and threads can change */
  double *weights;
};

/* How one kind of command recurs. A turn reaches from one of its places to the `markers`th next. */
struct recurrence {
  const struct likeness *of;
  size_t markers;
  size_t distance; /* these two are the commonest among its turns */
  uint64_t content;
  size_t regular; /* the turns that have them */
  size_t first;   /* among its places: where those turns begin and end */
  size_t last;
  double weight; /* of those turns; 0 if they are no loop */
};

static size_t place(const struct recurrence *each, size_t at) {
  return (size_t)each->of->places.items[at];
}

static size_t distance_at(const struct recurrence *each, size_t at) {
  return place(each, at + each->markers) - place(each, at);
}

static uint64_t content_at(const struct sequence *all, const struct recurrence *each, size_t at) {
  return all->contents[place(each, at + each->markers)] - all->contents[place(each, at)];
}

static bool is_usual(const struct sequence *all, const struct recurrence *each, size_t at) {
  return distance_at(each, at) == each->distance && content_at(all, each, at) == each->content;
}

static bool comes_again(const struct sequence *all, size_t from, size_t length) {
  return from + 2 * length <= all->count &&
         memcmp(&all->likenesses[from], &all->likenesses[from + length],
                length * sizeof(const struct likeness *)) == 0;
}

/* Long turns of few names have equal sums by chance, so there the order must agree too. */
static bool is_regular(const struct sequence *all, const struct recurrence *each, size_t at) {
  size_t from = place(each, at);
  size_t length = each->distance;
  return is_usual(all, each, at) && (each->markers == 1 || comes_again(all, from, length) ||
                                     (from >= length && comes_again(all, from - length, length)));
}

static void vote(const struct sequence *all, struct recurrence *each) {
  size_t lead = 0;
  for (size_t at = 0; at + each->markers < each->of->places.count; at += each->markers) {
    if (!lead) {
      each->distance = distance_at(each, at);
      each->content = content_at(all, each, at);
    }
    lead += is_usual(all, each, at) ? 1 : SIZE_MAX;
  }
}

static bool is_mostly_regular(const struct recurrence *each, size_t places) {
  return 100 * each->regular >= REGULAR_PERCENT * (places / each->markers);
}

static bool covers(const struct recurrence *each, size_t commands) {
  return 100 * (each->regular + 1) * each->distance >= COVERED_PERCENT * commands;
}

/* A loop with few of the commands must have much of the work or of the time. A tenth will do for
 * one that follows a long start-up, and goes on to the end. */
static bool is_main_loop(const struct sequence *all, const struct recurrence *each, double weight) {
  size_t from = place(each, each->first);
  size_t to = place(each, each->last);
  if (each->regular + 1 < FEWEST_STEPS || !is_mostly_regular(each, each->last - each->first) ||
      !covers(each, to - from + each->distance))
    return false;
  double span = (double)(all->work[to].enqueued - all->work[from].enqueued);
  double whole = (double)(all->work[all->count - 1].enqueued - all->work[0].enqueued) + 1;
  double share = MAX(weight / all->weights[all->count], span / whole);
  return covers(each, all->count) || share >= 0.5 ||
         (share >= 0.1 && each->regular + 1 >= FEWEST_LATE_STEPS &&
          covers(each, all->count - from));
}

static double weight_at(const struct sequence *all, const struct recurrence *each, size_t at) {
  return all->weights[place(each, at + each->markers)] - all->weights[place(each, at)];
}

/* By its median turn, so that a few slow first ones do not make a short loop the main one. */
static double typical_weight(const struct sequence *all, const struct recurrence *each) {
  struct numbers weights = {0};
  for (size_t at = each->first; at < each->last; at += each->markers)
    APPEND(weights, (uint64_t)timeline_clamp(weight_at(all, each, at)));
  numbers_sort(&weights);
  uint64_t median = weights.count ? weights.items[weights.count / 2] : 0;
  free(weights.items);
  return (double)median * (double)each->regular;
}

static struct recurrence measure(const struct sequence *all, const struct likeness *of,
                                 size_t markers) {
  struct recurrence each = {.of = of, .markers = markers};
  vote(all, &each);
  /* A row of one command is a loop only if the host waits in it, and then not one of copies. */
  if (all->way.by_wait ? !of->key.begins_row || all->work[place(&each, 0)].kind == WORK_TRANSFER
                       : each.distance == markers)
    return each;
  double weight = 0;
  for (size_t at = 0; at + markers < of->places.count; at += markers) {
    if (!is_regular(all, &each, at))
      continue;
    if (!each.regular++)
      each.first = at;
    each.last = at + markers;
    weight += weight_at(all, &each, at);
  }
  each.weight = is_main_loop(all, &each, weight) ? typical_weight(all, &each) : 0;
  return each;
}

static struct recurrence recurrence_of(const struct sequence *all, const struct likeness *of) {
  if (!all->way.repeats)
    return measure(all, of, 1);
  struct recurrence each = {0};
  for (size_t markers = 2; each.weight <= 0 && markers <= of->places.count / FEWEST_STEPS;
       markers++)
    each = measure(all, of, markers);
  return each;
}

/* A marker that also comes outside the loop would make steps there. */
static bool is_better_marker(const struct recurrence *a, const struct recurrence *b) {
  if (a->distance != b->distance)
    return a->distance > b->distance;
  bool stays_inside = is_mostly_regular(a, a->of->places.count - 1);
  if (stays_inside != is_mostly_regular(b, b->of->places.count - 1))
    return stays_inside;
  return place(a, a->first) < place(b, b->first);
}

static struct recurrence choose(const struct sequence *all, const struct index *likenesses) {
  ARRAY(struct recurrence) loops = {0};
  double most_weight = 0;
  FOR_EACH (entry, likenesses->entries) {
    struct recurrence each = recurrence_of(all, *entry);
    if (each.weight > 0)
      APPEND(loops, each);
    most_weight = MAX(most_weight, each.weight);
  }
  size_t *support = must(calloc(all->count + 1, sizeof *support));
  size_t best_support = 0;
  FOR_EACH (each, loops) {
    support[each->distance] += 2 * each->weight >= most_weight;
    best_support = MAX(best_support, support[each->distance]);
  }
  struct recurrence best = {0};
  FOR_EACH (each, loops)
    if (2 * each->weight >= most_weight &&
        SHARE_OF_BEST_SUPPORT * support[each->distance] >= best_support &&
        (!best.of || is_better_marker(each, &best)))
      best = *each;
  free(support);
  free(loops.items);
  return best;
}

/* The first turns may launch more than the others, as when they tune kernels. Many or short ones
 * are a start-up that uses the same command. */
static size_t first_marker(const struct recurrence *each) {
  size_t at = each->first;
  if (each->markers == 1 && at <= MAX(FEW_TURNS, each->regular / 3))
    while (at && 2 * distance_at(each, at - 1) >= each->distance)
      at--;
  return place(each, at);
}

static struct period period_of(const struct sequence *all, const struct recurrence *each) {
  size_t marker = first_marker(each);
  size_t model = place(each, each->first + each->markers);
  size_t lead = 0;
  while (!all->way.by_wait && lead < marker && lead + 1 < each->distance &&
         all->likenesses[marker - lead - 1] == all->likenesses[model - lead - 1])
    lead++;
  size_t first = marker - lead;
  const struct likeness *anchor = all->likenesses[first];
  size_t anchors = 0;
  for (size_t at = model - each->distance; at < model; at++)
    anchors += all->likenesses[at] == anchor;
  bool is_own_marker = each->markers > 1;
  const struct likeness *counted = is_own_marker ? anchor : each->of;
  return (struct period){.anchor = anchor->key.name,
                         .anchor_device = anchor->key.device,
                         .length = each->distance,
                         .first = all->work[first].enqueued,
                         .marker = counted->key.name,
                         .marker_device = counted->key.device,
                         .markers = is_own_marker ? anchors : 1,
                         .lead = is_own_marker ? 0 : lead,
                         .needs_wait = all->way.by_wait};
}

/* No wait need come before a loop's first turn. */
static bool begins_row(const struct work *work, const char *previous) {
  return work->follows_wait || work->name != previous;
}

static void sort_by_likeness(struct sequence *all, struct index *likenesses) {
  struct likeness *likeness = NULL;
  for (size_t at = 0; at < all->count; at++) {
    const struct work *work = &all->work[at];
    struct likeness_key key = {work->name, all->way.by_device ? work->device : NULL,
                               all->way.by_wait && begins_row(work, at ? work[-1].name : NULL)};
    if (!likeness || memcmp(&likeness->key, &key, sizeof key) != 0)
      likeness = index_entry(likenesses, &key, sizeof key, sizeof *likeness);
    APPEND(likeness->places, at);
    all->likenesses[at] = likeness;
    all->contents[at + 1] = all->contents[at] + map_hash(0, &key, sizeof key);
  }
}

struct best_loop {
  struct period period;
  double weight;
  size_t commands;
  size_t end; /* the place of its last marker */
};

/* The ways come in the order of preference, so another view of one loop must cover far more.
 * A loop whose first turns had more commands, as while a pool fills, goes on as the later one. */
static bool is_better_loop(const struct sequence *all, const struct recurrence *found,
                           const struct best_loop *best) {
  size_t commands = found->regular * found->distance;
  if (place(found, found->first) < best->end)
    return found->weight > best->weight && commands > 2 * best->commands;
  bool goes_on = false;
  for (size_t at = best->end - best->period.length; at < best->end; at++)
    goes_on |= all->work[at].name == found->of->key.name;
  return found->weight > best->weight || (goes_on && commands > best->commands);
}

static void try_way(struct sequence *all, struct best_loop *best) {
  struct index likenesses = {0};
  sort_by_likeness(all, &likenesses);
  struct recurrence found = choose(all, &likenesses);
  if (found.of && is_better_loop(all, &found, best))
    *best = (struct best_loop){period_of(all, &found), found.weight, found.regular * found.distance,
                               place(&found, found.last)};
  FOR_EACH (entry, likenesses.entries)
    free(((struct likeness *)*entry)->places.items);
  index_free(&likenesses);
}

static int compare_launches(const void *left, const void *right) {
  const struct work *a = left;
  const struct work *b = right;
  return a->enqueued != b->enqueued ? COMPARE(a->enqueued, b->enqueued)
                                    : COMPARE(a->start, b->start);
}

struct period period_find(const struct work *work, size_t count) {
  static const struct search_way ways[] = {{.by_device = true},
                                           {.by_device = true, .repeats = true},
                                           {.by_device = false},
                                           {.repeats = true},
                                           {.by_wait = true}};
  struct sequence all = {.work =
                             memcpy(must(malloc(count * sizeof *work)), work, count * sizeof *work),
                         .count = count,
                         .likenesses = must(calloc(count, sizeof(const struct likeness *))),
                         .contents = must(calloc(count + 1, sizeof(uint64_t))),
                         .weights = must(calloc(count + 1, sizeof(double)))};
  qsort(all.work, count, sizeof *work, compare_launches);
  bool has_several_devices = false;
  for (size_t at = 0; at < count; at++) {
    const struct work *each = &all.work[at];
    double kernel_ns = each->kind == WORK_TRANSFER ? 0 : (double)(each->end - each->start);
    all.weights[at + 1] = all.weights[at] + MAX(kernel_ns, 1);
    has_several_devices |= each->device != work->device;
  }
  struct best_loop best = {0};
  for (size_t at = 0; at < COUNT_OF(ways); at++) {
    if (2 * best.weight >= all.weights[count] && 2 * best.commands >= count)
      break;
    all.way = ways[at];
    if (has_several_devices || !all.way.by_device)
      try_way(&all, &best);
  }
  free(all.weights);
  free(all.contents);
  free(all.likenesses);
  free(all.work);
  return best.period;
}

static bool is_command(const struct work *work, const char *name, const struct device *device) {
  return work->name == name && (!device || work->device == device);
}

bool turn_take(struct turn *turn, const struct period *period, const struct work *work) {
  bool is_anchor = is_command(work, period->anchor, period->anchor_device);
  bool is_counted = !period->needs_wait || begins_row(work, turn->previous);
  turn->previous = work->name;
  if (UNLIKELY(!turn->has_begun)) {
    turn->has_begun = is_anchor && work->enqueued >= period->first;
    turn->markers = turn->has_begun && !period->lead;
    return turn->has_begun;
  }
  if (UNLIKELY(work->missing_since != NOTHING_MISSING))
    *turn = (struct turn){.has_begun = true, .previous = work->name};
  bool is_marker = is_command(work, period->marker, period->marker_device) && is_counted;
  if (!period->lead) {
    if (is_marker && turn->markers++ >= period->markers)
      turn->markers = 1;
    return is_marker && turn->markers == 1;
  }
  turn->since_marker = is_marker ? 0 : turn->since_marker + 1;
  bool begins = turn->has_marker &&
                (is_marker || (is_anchor && turn->since_marker >= period->length - period->lead));
  turn->has_marker = is_marker || (turn->has_marker && !begins);
  return begins;
}
