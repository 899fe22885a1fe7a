// A merge sort, as glibc's is. Emscripten's own moves items that tie, so a search would find other tables than on
// Linux.
#include <stdlib.h>
#include <string.h>

typedef int Comparison(const void *, const void *);

typedef struct MergeSort {
    size_t size;
    int (*compare)(const void *, const void *, void *);
    void *context;
    char *spare; // room for half of the items
} MergeSort;

static void merge_sort(const MergeSort *sort, char *items, size_t count) {
    if (count < 2)
        return;
    size_t size = sort->size, half = count / 2;
    char *right = items + half * size, *right_end = items + count * size;
    merge_sort(sort, items, half);
    merge_sort(sort, right, count - half);
    char *left = memcpy(sort->spare, items, half * size), *left_end = left + half * size;
    for (; left < left_end; items += size) {
        char **next = right == right_end || sort->compare(left, right, sort->context) <= 0 ? &left : &right;
        memcpy(items, *next, size);
        *next += size;
    }
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the headers have reserved names
void qsort_r(void *items, size_t count, size_t size, int (*compare)(const void *, const void *, void *),
             void *context) {
    MergeSort sort = {size, compare, context, malloc((count / 2 + 1) * size)};
    if (!sort.spare)
        abort();
    merge_sort(&sort, items, count);
    free(sort.spare);
}

static int compare_plainly(const void *a, const void *b, void *compare) {
    return (*(Comparison **)compare)(a, b);
}

void qsort(void *items, size_t count, size_t size, Comparison *compare) {
    qsort_r(items, count, size, compare_plainly, (void *)&compare);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
