/* POSIX's tsearch, tfind and tdelete, and GNU's tdestroy. */
#pragma once

typedef int tree_comparison(const void *, const void *);

/* These two return the address of the stored key, or NULL. */
void *tree_add(const void *key, void **root, tree_comparison *compare);
void *tree_find(const void *key, void *const *root, tree_comparison *compare);
/* NULL if the key is not there. */
void *tree_remove(const void *key, void **root, tree_comparison *compare);
void tree_free(void *root, void (*free_key)(void *));
