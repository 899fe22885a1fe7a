// One job runs at a time. The calling thread posts it, wakes as many helpers as it can use, and works on it too;
// all of them draw task numbers from one counter.
#include "common/system/thread_pool.h"

#include <pthread.h>
#include <stdatomic.h>

#include "common/diagnostic.h"
#include "common/system/system.h"

// Room for expressions and plans nested to LIMIT_NESTING.
enum { HELPER_STACK_SIZE = 16 << 20 };

typedef struct Job {
    Task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    // The rest is guarded by the pool's lock.
    size_t seats, seats_taken; // a seat's number is its worker's
    size_t helpers_at_work;
    size_t failed_task; // `count` if none
    Diagnostic failure;
} Job;

struct ThreadPool {
    size_t size;
    atomic_bool is_busy;
    pthread_t *helpers;
    size_t helper_count;
    pthread_mutex_t lock;
    pthread_cond_t posted, finished;
    Job *job;
    bool is_closing;
};

typedef struct Seat {
    Job *job;
    size_t worker, task;
} Seat;

static void draw_tasks(void *context) {
    Seat *seat = context;
    Job *job = seat->job;
    while ((seat->task = atomic_fetch_add(&job->next, 1)) < job->count)
        job->task(job->context, seat->task, seat->worker);
}

static void work_on(ThreadPool *pool, Job *job, size_t worker) {
    Seat seat = {.job = job, .worker = worker};
    Diagnostic failure;
    if (attempt(draw_tasks, &seat, &failure))
        return;
    atomic_store(&job->next, job->count);
    pthread_mutex_lock(&pool->lock);
    if (seat.task < job->failed_task) {
        job->failed_task = seat.task;
        job->failure = failure;
    }
    pthread_mutex_unlock(&pool->lock);
}

static void *help(void *context) {
    ThreadPool *pool = context;
    pthread_mutex_lock(&pool->lock);
    while (!pool->is_closing) {
        Job *job = pool->job;
        if (!job || job->seats_taken == job->seats || atomic_load(&job->next) >= job->count) {
            pthread_cond_wait(&pool->posted, &pool->lock);
            continue;
        }
        size_t worker = job->seats_taken++;
        job->helpers_at_work++;
        pthread_mutex_unlock(&pool->lock);
        work_on(pool, job, worker);
        pthread_mutex_lock(&pool->lock);
        if (--job->helpers_at_work == 0)
            pthread_cond_signal(&pool->finished);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

// Where the system refuses a thread, the job runs on those that there are.
static void start_helpers(ThreadPool *pool, size_t wanted) {
    if (pool->helper_count >= wanted)
        return;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, HELPER_STACK_SIZE);
    while (pool->helper_count < wanted && !pthread_create(&pool->helpers[pool->helper_count], &attributes, help, pool))
        pool->helper_count++;
    pthread_attr_destroy(&attributes);
}

static void close_pool(void *resource) {
    ThreadPool *pool = resource;
    pthread_mutex_lock(&pool->lock);
    pool->is_closing = true;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->helper_count; i++)
        pthread_join(pool->helpers[i], NULL);
    pthread_cond_destroy(&pool->posted);
    pthread_cond_destroy(&pool->finished);
    pthread_mutex_destroy(&pool->lock);
}

ThreadPool *thread_pool_new(Arena *arena, size_t size) {
    ThreadPool *pool = NEW(arena, ThreadPool);
    pool->size = size ? size : system_core_count();
    pool->helpers = NEW_ARRAY(arena, pthread_t, pool->size - 1);
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->posted, NULL);
    pthread_cond_init(&pool->finished, NULL);
    arena_defer(arena, close_pool, pool);
    return pool;
}

size_t thread_pool_size(const ThreadPool *pool) {
    return pool ? pool->size : 1;
}

static void run_job(ThreadPool *pool, Job *job) {
    start_helpers(pool, job->seats - 1);
    pthread_mutex_lock(&pool->lock);
    pool->job = job;
    pthread_cond_broadcast(&pool->posted);
    pthread_mutex_unlock(&pool->lock);

    work_on(pool, job, 0);

    pthread_mutex_lock(&pool->lock);
    pool->job = NULL;
    while (job->helpers_at_work)
        pthread_cond_wait(&pool->finished, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

void thread_pool_run(ThreadPool *pool, size_t count, Task *task, void *context) {
    size_t seats = count < thread_pool_size(pool) ? count : thread_pool_size(pool);
    if (seats < 2 || atomic_exchange(&pool->is_busy, true)) {
        for (size_t i = 0; i < count; i++)
            task(context, i, 0);
        return;
    }
    Job job = {
        .task = task, .context = context, .count = count, .seats = seats, .seats_taken = 1, .failed_task = count};
    run_job(pool, &job);
    atomic_store(&pool->is_busy, false);
    if (job.failed_task < count)
        fail_again(&job.failure);
}
