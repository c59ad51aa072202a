/* A treap: each node has a random rank, and none is below one of lower rank. */
#include "base/os/windows/search_tree.h"

#include "base/map.h"

#include <stdlib.h>

enum { LESS, GREATER };

struct tree_node {
  const void *key;
  void *children[2];
};

static uint64_t rank_of(const struct tree_node *node) {
  uintptr_t address = (uintptr_t)node;
  return map_hash(0, &address, sizeof address);
}

/* Where the key's node is, or would be. */
static void **link_to(const void *key, void **link, tree_comparison *compare) {
  for (struct tree_node *node; (node = *link);) {
    int order = compare(key, node->key);
    if (!order)
      break;
    link = &node->children[order > 0];
  }
  return link;
}

void *tree_find(const void *key, void *const *root, tree_comparison *compare) {
  return *link_to(key, (void **)root, compare);
}

/* Parts a tree into the keys that are less and greater than the node's. */
static void split_under(struct tree_node *added, struct tree_node *tree, tree_comparison *compare) {
  void **ends[] = {&added->children[LESS], &added->children[GREATER]};
  while (tree) {
    int side = compare(added->key, tree->key) < 0 ? GREATER : LESS;
    *ends[side] = tree;
    ends[side] = &tree->children[!side];
    tree = *ends[side];
  }
  *ends[LESS] = *ends[GREATER] = NULL;
}

void *tree_add(const void *key, void **root, tree_comparison *compare) {
  struct tree_node *added = tree_find(key, root, compare);
  if (added || !(added = malloc(sizeof *added)))
    return added;
  added->key = key;
  void **link = root;
  for (struct tree_node *node; (node = *link) && rank_of(node) > rank_of(added);)
    link = &node->children[compare(key, node->key) > 0];
  split_under(added, *link, compare);
  return *link = added;
}

void *tree_remove(const void *key, void **root, tree_comparison *compare) {
  void **link = link_to(key, root, compare);
  struct tree_node *removed = *link;
  if (!removed)
    return NULL;
  void **sides = removed->children;
  while (sides[LESS] && sides[GREATER]) {
    int side = rank_of(sides[GREATER]) > rank_of(sides[LESS]) ? GREATER : LESS;
    struct tree_node *top = *link = sides[side];
    link = &top->children[!side];
    sides[side] = *link;
  }
  *link = sides[LESS] ? sides[LESS] : sides[GREATER];
  free(removed);
  return (void *)root;
}

void tree_free(void *root, void (*free_key)(void *)) {
  struct tree_node *node = root;
  if (!node)
    return;
  tree_free(node->children[LESS], free_key);
  tree_free(node->children[GREATER], free_key);
  free_key((void *)node->key);
  free(node);
}
