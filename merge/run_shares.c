#include "merge/run_shares.h"

#include "merge/timeline.h"

static struct run_share *share_of(struct index *shares, const char *run) {
  return index_entry(shares, (const void *)&run, sizeof run, sizeof(struct run_share));
}

static int compare_shares(const void *left, const void *right) {
  return COMPARE((*(struct run_share *const *)left)->sources.items[0]->began_ns,
                 (*(struct run_share *const *)right)->sources.items[0]->began_ns);
}

/* A file that names no run, or several, may have lost a part of any. */
static void share_out_flaws(struct index *shares, const struct profile *listed) {
  struct map by_path = {0};
  FOR_EACH (source, listed->sources) {
    void *known = map_get(&by_path, (uintptr_t)(*source)->path);
    void *share = share_of(shares, (*source)->run);
    map_put(&by_path, (uintptr_t)(*source)->path, !known || known == share ? share : shares);
  }
  FOR_EACH (flaw, listed->flaws) {
    void *only = map_get(&by_path, (uintptr_t)flaw->path);
    if (only && only != shares) {
      APPEND(((struct run_share *)only)->flaws, *flaw);
      continue;
    }
    FOR_EACH (share, shares->entries)
      APPEND(((struct run_share *)*share)->flaws, *flaw);
  }
  map_free(&by_path);
}

struct index run_shares_of(const struct profile *listed) {
  struct index shares = {0};
  timeline_date(listed->sources.items, listed->sources.count);
  FOR_EACH (source, listed->sources) {
    struct run_share *share = share_of(&shares, (*source)->run);
    APPEND(share->sources, *source);
  }
  SORT(shares.entries, compare_shares);
  FOR_EACH (marker, listed->unwritten) {
    struct run_share *share = share_of(&shares, marker->run);
    APPEND(share->unwritten, *marker);
  }
  if (!shares.entries.count)
    share_of(&shares, NULL);
  share_out_flaws(&shares, listed);
  return shares;
}

void run_shares_free(struct index *shares) {
  FOR_EACH (entry, shares->entries) {
    struct run_share *share = *entry;
    free(share->sources.items);
    free(share->flaws.items);
    free(share->unwritten.items);
  }
  index_free(shares);
}
