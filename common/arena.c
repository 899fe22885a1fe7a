// Small allocations are cut from blocks that double in size. Large ones get a block of their own, so that they can
// grow in place and be released early.
#include "common/arena.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "common/diagnostic.h"
#include "common/system/system.h"

// Sanitizer builds set this to 0, so that every allocation has its own red zones.
#ifndef ARENA_LARGEST_SHARED
#define ARENA_LARGEST_SHARED (128 * 1024)
#endif

enum { FIRST_BLOCK_SIZE = 4096, LARGEST_BLOCK_SIZE = 2 * HUGE_PAGE_SIZE, MOST_PURPOSES = 64 };

// Most arenas hold very little. That much comes with the arena, which is still small enough for malloc's quickest path.
enum { FIRST_BYTES = 896 };

enum { BLOCKS_IN_LIMIT = 1024 };

typedef struct Block {
    struct Block *next;
    struct Block **link; // what points at this block; kept for large blocks only
    size_t size;
    alignas(SYSTEM_ALIGNMENT) char bytes[];
} Block;

typedef struct Cleanup {
    struct Cleanup *next;
    void (*run)(void *resource);
    void *resource;
} Cleanup;

// The memory that the arenas of one purpose hold between them.
typedef struct Account {
    atomic_size_t used;
} Account;

// Shared by a whole tree.
typedef struct Budget {
    size_t limit;
    atomic_size_t used;
    Account accounts[MOST_PURPOSES];
    _Atomic(const char *) purposes[MOST_PURPOSES]; // of the accounts; apart, as every thread reads these often
} Budget;

struct Arena {
    char *cursor;
    size_t room;
    size_t next_block_size;
    size_t size, spare_size; // of all its blocks, and of the spare ones
    Block *blocks, *spare_blocks, *large_blocks;
    Cleanup *cleanups;
    Budget *budget;
    Account *account;
    Arena *children, *next_sibling, **link;
    alignas(SYSTEM_ALIGNMENT) char first_bytes[FIRST_BYTES];
};

static _Noreturn void fail_out_of_memory(const char *purpose) {
    fail(ERROR_MEMORY, "out of memory in %s" HINT "raise --memory-limit, or read fewer rows or columns", purpose);
}

static const char *purpose_of(const Budget *budget, const Account *account) {
    return budget->purposes[account - budget->accounts];
}

static size_t count_growth(Arena *arena, size_t growth) {
    arena->size += growth;
    atomic_fetch_add_explicit(&arena->account->used, growth, memory_order_relaxed);
    return atomic_fetch_add_explicit(&arena->budget->used, growth, memory_order_relaxed) + growth;
}

// Which allocation meets the limit is chance, so the blame goes to the purpose that holds the most.
static const char *greediest_purpose(Budget *budget) {
    Account *greediest = budget->accounts;
    for (Account *account = budget->accounts; account < budget->accounts + MOST_PURPOSES; account++)
        if (account->used > greediest->used)
            greediest = account;
    return purpose_of(budget, greediest);
}

// Purposes are a few literals, told apart by address. Any past the last account share it.
static Account *account_for(Budget *budget, const char *purpose) {
    for (size_t i = 0; i < MOST_PURPOSES; i++) {
        const char *holder = budget->purposes[i];
        if ((!holder && atomic_compare_exchange_strong(&budget->purposes[i], &holder, purpose)) || holder == purpose)
            return &budget->accounts[i];
    }
    return &budget->accounts[MOST_PURPOSES - 1];
}

static bool is_mapped(size_t size) {
    return ARENA_LARGEST_SHARED > 0 && size >= HUGE_PAGE_SIZE;
}

static void block_give_back(Block *block) {
    if (is_mapped(block->size))
        system_pages_free(block, sizeof(Block) + block->size);
    else
        free(block);
}

// Like realloc.
static Block *block_take(Block *old, size_t size) {
    bool was_mapped = old && is_mapped(old->size);
    if (!was_mapped && !is_mapped(size))
        return system_reallocate(old, old ? sizeof(Block) + old->size : 0, sizeof(Block) + size);
    if (was_mapped && size >= old->size)
        return system_pages_grow(old, sizeof(Block) + old->size, sizeof(Block) + size);
    Block *block =
        is_mapped(size) ? system_pages_new(sizeof(Block) + size) : system_reallocate(NULL, 0, sizeof(Block) + size);
    if (block && old) {
        memcpy(block, old, sizeof(Block) + (old->size < size ? old->size : size));
        block_give_back(old);
    }
    return block;
}

// Allocates or resizes a block, and counts the difference against the limit.
static Block *block_resize(Arena *arena, Block *block, size_t size) {
    if (size > PTRDIFF_MAX / 2)
        fail_out_of_memory(purpose_of(arena->budget, arena->account));
    size_t growth = size - (block ? block->size : 0), used = count_growth(arena, growth), limit = arena->budget->limit;
    Block *resized = limit && used > limit ? NULL : block_take(block, size);
    if (!resized) {
        const char *culprit = greediest_purpose(arena->budget);
        count_growth(arena, -growth);
        fail_out_of_memory(culprit);
    }
    resized->size = size;
    return resized;
}

static void blocks_free(Arena *arena, Block *block) {
    while (block) {
        Block *next = block->next;
        count_growth(arena, -block->size);
        block_give_back(block);
        block = next;
    }
}

static Block *large_block_of(void *memory) {
    return (Block *)((char *)memory - offsetof(Block, bytes));
}

static void *large_block_link(Block *block) {
    *block->link = block;
    if (block->next)
        block->next->link = &block->next;
    return block->bytes;
}

// Under a low limit, what the many arenas leave unused in their last blocks must not take most of it.
static bool blocks_may_grow(const Arena *arena) {
    size_t size = arena->next_block_size, limit = arena->budget->limit;
    return size < LARGEST_BLOCK_SIZE && (!limit || size < limit / BLOCKS_IN_LIMIT);
}

static void start_block(Arena *arena, size_t needed) {
    Block **spare = &arena->spare_blocks;
    while (*spare && (*spare)->size < needed)
        spare = &(*spare)->next;
    Block *block = *spare;
    if (block) {
        *spare = block->next;
        arena->spare_size -= block->size;
    } else {
        while (arena->next_block_size < needed)
            arena->next_block_size *= 2;
        block = block_resize(arena, NULL, arena->next_block_size);
        if (blocks_may_grow(arena))
            arena->next_block_size *= 2;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    arena->cursor = block->bytes;
    arena->room = block->size;
}

static void use_first_bytes(Arena *arena) {
    arena->cursor = arena->first_bytes;
    arena->room = FIRST_BYTES;
}

// A root's budget follows it in the same allocation.
Arena *arena_new_root(size_t limit) {
    const char *purpose = "the program";
    Arena *arena = system_reallocate(NULL, 0, sizeof(Arena) + sizeof(Budget));
    if (!arena)
        fail_out_of_memory(purpose);
    memset(arena, 0, sizeof(Arena) + sizeof(Budget));
    arena->next_block_size = FIRST_BLOCK_SIZE;
    use_first_bytes(arena);
    arena->budget = (Budget *)(arena + 1);
    arena->budget->limit = limit;
    arena->account = account_for(arena->budget, purpose);
    return arena;
}

Arena *arena_new(Arena *parent, const char *purpose) {
    Arena *arena = system_reallocate(NULL, 0, sizeof(Arena));
    if (!arena)
        fail_out_of_memory(purpose_of(parent->budget, parent->account));
    memset(arena, 0, offsetof(Arena, first_bytes));
    use_first_bytes(arena);
    arena->next_block_size = FIRST_BLOCK_SIZE;
    arena->budget = parent->budget;
    arena->account = purpose ? account_for(parent->budget, purpose) : parent->account;
    arena->link = &parent->children;
    arena->next_sibling = parent->children;
    if (arena->next_sibling)
        arena->next_sibling->link = &arena->next_sibling;
    parent->children = arena;
    return arena;
}

void arena_reset(Arena *arena) {
    while (arena->children)
        arena_free(arena->children);
    for (; arena->cleanups; arena->cleanups = arena->cleanups->next)
        arena->cleanups->run(arena->cleanups->resource);
    blocks_free(arena, arena->large_blocks);
    arena->large_blocks = NULL;
    while (arena->blocks) {
        Block *block = arena->blocks;
        arena->blocks = block->next;
        block->next = arena->spare_blocks;
        arena->spare_blocks = block;
    }
    arena->spare_size = arena->size;
    use_first_bytes(arena);
}

void arena_free(Arena *arena) {
    arena_reset(arena);
    blocks_free(arena, arena->spare_blocks);
    if (arena->link)
        *arena->link = arena->next_sibling;
    if (arena->next_sibling)
        arena->next_sibling->link = arena->link;
    free(arena);
}

void arena_defer(Arena *arena, void (*cleanup)(void *resource), void *resource) {
    arena->cleanups = MAKE(arena, Cleanup, .next = arena->cleanups, .run = cleanup, .resource = resource);
}

static void *take_room(Arena *arena, size_t size) {
    size = (size + SYSTEM_ALIGNMENT - 1) & ~(size_t)(SYSTEM_ALIGNMENT - 1);
    void *memory = arena->cursor;
    arena->cursor += size;
    arena->room -= size;
    return memory;
}

// Apart, so that the usual path saves no registers.
__attribute__((noinline)) static void *alloc_in_new_block(Arena *arena, size_t size) {
    if (size > ARENA_LARGEST_SHARED) {
        Block *block = block_resize(arena, NULL, size);
        block->next = arena->large_blocks;
        block->link = &arena->large_blocks;
        return large_block_link(block);
    }
    start_block(arena, size);
    return take_room(arena, size);
}

// The room is a multiple of the alignment, so what fits still does once it is rounded up.
void *arena_alloc(Arena *arena, size_t size) {
    return size > ARENA_LARGEST_SHARED || size > arena->room ? alloc_in_new_block(arena, size) : take_room(arena, size);
}

void *arena_zeroed(Arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        fail_out_of_memory(purpose_of(arena->budget, arena->account));
    void *memory = arena_alloc(arena, total);
    return is_mapped(total) ? memory : memset(memory, 0, total);
}

void *arena_copy(Arena *arena, const void *memory, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, memory, size) : copy;
}

void *arena_resize(Arena *arena, void *memory, size_t old_size, size_t new_size) {
    if (old_size > ARENA_LARGEST_SHARED && new_size > ARENA_LARGEST_SHARED)
        return large_block_link(block_resize(arena, large_block_of(memory), new_size));
    void *resized = arena_alloc(arena, new_size);
    if (old_size)
        memcpy(resized, memory, old_size < new_size ? old_size : new_size);
    arena_release(arena, memory, old_size);
    return resized;
}

void arena_release(Arena *arena, void *memory, size_t size) {
    if (size <= ARENA_LARGEST_SHARED)
        return;
    Block *block = large_block_of(memory);
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    block->next = NULL;
    blocks_free(arena, block);
}

size_t arena_size(const Arena *arena) {
    return arena->size - arena->spare_size;
}

size_t arena_headroom(const Arena *arena) {
    size_t limit = arena->budget->limit ? arena->budget->limit : SIZE_MAX, used = arena->budget->used;
    return used < limit ? limit - used : 0;
}
