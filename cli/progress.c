// A thread of its own draws the bar, so that it moves during a sort or a join too. Whatever may print is called with
// the bar hidden.
#include "cli/progress.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/grid.h"
#include "common/system/clock.h"

enum { BAR_WIDTH = 20, LINE_SIZE = 200, USUAL_COLUMNS = 80, DELAY_MS = 500, TICK_MS = 100, NANOS_PER_MS = 1000 * 1000 };

struct Progress {
    Listener inner;
    BatchSink sink; // of the current result
    Arena *arena;
    pthread_t thread;
    pthread_cond_t ending;
    pthread_mutex_t lock; // over all that follows
    bool has_ended, may_draw, is_drawn;
    int64_t start_ms;
    size_t done, total; // bytes or runs; a total of 0 is unknown
    bool counts_runs;
    char label[LINE_SIZE];
};

static int64_t now_ms(void) {
    return (int64_t)(clock_nanos() / NANOS_PER_MS);
}

// A line that wrapped could not be erased.
static int length_that_fits(const char *line) {
    struct winsize size = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
    size_t columns = size.ws_col ? size.ws_col : USUAL_COLUMNS, length = strlen(line);
    while (length > 0 && ((line[length] & 0xC0) == 0x80 || text_display_width((Text){line, length}) >= columns))
        length--;
    return (int)length;
}

// Work of unknown size, and what follows the last scan, get a marker that wanders.
static void draw(Progress *self, int64_t elapsed_ms) {
    char bar[BAR_WIDTH + 1] = "", share[sizeof " 100%"] = "", line[2 * LINE_SIZE];
    memset(bar, ' ', BAR_WIDTH);
    if (self->done < self->total) {
        memset(bar, '#', self->done * BAR_WIDTH / self->total);
        snprintf(share, sizeof share, " %u%%", (unsigned char)(self->done * 100 / self->total));
    } else {
        bar[elapsed_ms / TICK_MS % BAR_WIDTH] = '#';
    }
    snprintf(line, sizeof line, "[%s]%s  %.1f s%s", bar, share, (double)elapsed_ms / 1000, self->label);
    fprintf(stderr, "\r%.*s\033[K", length_that_fits(line), line);
    self->is_drawn = true;
}

static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void *keep_drawing(void *context) {
    Progress *self = context;
    pthread_mutex_lock(&self->lock);
    while (!self->has_ended) {
        int64_t now = now_ms(), next = now + TICK_MS;
        if (self->may_draw && now - self->start_ms >= DELAY_MS && !is_in_background())
            draw(self, now - self->start_ms);
        pthread_cond_timedwait(&self->ending, &self->lock,
                               &(struct timespec){(time_t)(next / 1000), next % 1000 * NANOS_PER_MS});
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

static void set_visible(Progress *self, bool is_visible) {
    pthread_mutex_lock(&self->lock);
    self->may_draw = is_visible;
    if (self->is_drawn && !is_visible) {
        fputs("\r\033[K", stderr);
        self->is_drawn = false;
    }
    pthread_mutex_unlock(&self->lock);
}

void progress_hide(Progress *progress) {
    if (progress)
        set_visible(progress, false);
}

static void end(void *context) {
    Progress *self = context;
    set_visible(self, false);
    pthread_mutex_lock(&self->lock);
    self->has_ended = true;
    pthread_cond_signal(&self->ending);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    pthread_cond_destroy(&self->ending);
}

// The other end of a pipe, such as a pager, may be using the screen.
static bool has_screen(void) {
    const char *terminal = getenv("TERM");
    struct stat output;
    return isatty(STDERR_FILENO) && terminal && !string_equal(terminal, "dumb") && fstat(STDOUT_FILENO, &output) == 0 &&
           !S_ISFIFO(output.st_mode);
}

// Signals are for the thread that does the work.
static bool start_thread(Progress *self) {
    sigset_t all, saved;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &saved);
    bool has_started = pthread_create(&self->thread, NULL, keep_drawing, self) == 0;
    pthread_sigmask(SIG_SETMASK, &saved, NULL);
    return has_started;
}

Progress *progress_new(Arena *arena) {
    if (!has_screen())
        return NULL;
    Progress *self = MAKE(arena, Progress, .arena = arena_new(arena, NULL), .lock = PTHREAD_MUTEX_INITIALIZER);
    pthread_condattr_t clock;
    pthread_condattr_init(&clock);
    pthread_condattr_setclock(&clock, CLOCK_MONOTONIC);
    pthread_cond_init(&self->ending, &clock);
    pthread_condattr_destroy(&clock);
    if (!start_thread(self))
        return NULL;
    arena_defer(arena, end, self);
    return self;
}

void progress_begin_run(Progress *progress, size_t run, size_t run_count, const char *label) {
    if (!progress || run_count < 2)
        return;
    arena_reset(progress->arena);
    Buffer escaped = {.arena = progress->arena};
    text_escape_controls(&escaped, text_of(label));
    const char *shown = buffer_string(&escaped);
    pthread_mutex_lock(&progress->lock);
    if (run == 0)
        progress->start_ms = now_ms();
    progress->counts_runs = true;
    progress->done = run;
    progress->total = run_count;
    snprintf(progress->label, sizeof progress->label, "  run %zu of %zu: %s", run + 1, run_count, shown);
    pthread_mutex_unlock(&progress->lock);
}

void progress_count(Progress *progress, size_t done, size_t total, const char *label) {
    if (!progress)
        return;
    pthread_mutex_lock(&progress->lock);
    if (!progress->counts_runs)
        progress->start_ms = now_ms();
    progress->counts_runs = progress->may_draw = true;
    progress->done = done;
    progress->total = total;
    snprintf(progress->label, sizeof progress->label, "  %s", label);
    pthread_mutex_unlock(&progress->lock);
}

static void count_bytes(void *context, size_t done, size_t total) {
    Progress *self = context;
    pthread_mutex_lock(&self->lock);
    if (!self->counts_runs) {
        self->done = done;
        self->total = total;
    }
    pthread_mutex_unlock(&self->lock);
}

void progress_begin_statement(Progress *progress, bool may_show) {
    if (!progress)
        return;
    pthread_mutex_lock(&progress->lock);
    if (!progress->counts_runs) {
        progress->start_ms = now_ms();
        progress->done = progress->total = 0;
    }
    pthread_mutex_unlock(&progress->lock);
    set_visible(progress, may_show);
}

void progress_end_statement(Progress *progress) {
    if (progress)
        set_visible(progress, progress->counts_runs);
}

static void handle(void *context, Arena *arena, Statement *statement) {
    const Progress *self = context;
    self->inner.handle(self->inner.context, arena, statement);
}

static void *prepare(const void *context, const Batch *batch, Arena *arena) {
    const Progress *self = context;
    return self->sink.prepare(self->sink.context, batch, arena);
}

static void consume(void *context, const Batch *batch, void *prepared) {
    Progress *self = context;
    set_visible(self, false);
    self->sink.consume(self->sink.context, batch, prepared);
    set_visible(self, true);
}

static BatchSink begin_result(void *context, Arena *arena, const ResultHeader *header) {
    Progress *self = context;
    self->sink = self->inner.begin_result(self->inner.context, arena, header);
    BatchSink watched = self->sink;
    watched.prepare = watched.prepare ? prepare : NULL;
    watched.consume = consume;
    watched.context = self;
    return watched;
}

static void end_result(void *context) {
    Progress *self = context;
    set_visible(self, false);
    self->inner.end_result(self->inner.context);
}

static void report(void *context, const Diagnostic *diagnostic) {
    Progress *self = context;
    pthread_mutex_lock(&self->lock);
    bool was_visible = self->may_draw;
    pthread_mutex_unlock(&self->lock);
    set_visible(self, false);
    self->inner.reporter.report(self->inner.reporter.context, diagnostic);
    set_visible(self, was_visible && diagnostic->severity != SEVERITY_ERROR);
}

Listener progress_watch(Progress *progress, EngineOptions *engine, Listener listener) {
    if (!progress)
        return listener;
    progress->inner = listener;
    engine->progress = count_bytes;
    engine->progress_context = progress;
    return (Listener){progress, {report, progress}, handle, begin_result, end_result};
}
