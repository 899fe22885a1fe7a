#include "engine/functions/pattern_cache.h"

typedef struct CachedPattern {
    Arena *arena;
    Text source;
    void *compiled;
} CachedPattern;

// Its `compiled` is NULL if the pattern is new.
static CachedPattern *place_for(Invocation *invocation, size_t index, Text source) {
    if (!invocation->state)
        invocation->state = NEW_ARRAY(invocation->lasting_arena, CachedPattern, invocation->call->argument_count);
    CachedPattern *cached = (CachedPattern *)invocation->state + index;
    if (cached->compiled && text_equal(cached->source, source))
        return cached;
    if (cached->arena)
        arena_reset(cached->arena);
    else
        cached->arena = arena_new(invocation->lasting_arena, NULL);
    cached->compiled = NULL;
    cached->source = text_copy(cached->arena, source);
    return cached;
}

void *pattern_cache_get(Invocation *invocation, size_t index, Text source, PatternCompiler *compile) {
    CachedPattern *cached = place_for(invocation, index, source);
    if (!cached->compiled)
        cached->compiled = compile(cached->arena, cached->source);
    return cached->compiled;
}

// Whether a [ or a && may stand inside a class that starts with ^.
static bool may_nest_in_negation(Text rest) {
    for (size_t found; (found = text_find(rest, TEXT("[^"))) != TEXT_NOT_FOUND;) {
        rest = text_from(rest, found + strlen("[^"));
        for (size_t i = 0; i < rest.length && (i == 0 || rest.data[i] != ']'); i += rest.data[i] == '\\' ? 2 : 1)
            if (rest.data[i] == '[' || text_starts_with(text_from(rest, i), TEXT("&&")))
                return true;
    }
    return false;
}

RegexMatcher *pattern_cache_regex(Invocation *invocation, size_t index, Text source) {
    CachedPattern *cached = place_for(invocation, index, source);
    if (!cached->compiled) {
        bool is_wide =
            may_nest_in_negation(source) && call_behaves(invocation->call, BEHAVIOUR_NEGATION_COVERS_WHOLE_CLASS);
        cached->compiled = regex_matcher(
            cached->arena, regex_compile(cached->arena, cached->source, is_wide ? REGEX_WIDE_NEGATION : 0));
    }
    return cached->compiled;
}
