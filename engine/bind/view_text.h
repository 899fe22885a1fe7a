// A view keeps the meaning that its query had when it was made, so it is stored with `*` and table names written out.
// The first two calls do nothing unless such a query is being bound.
#pragma once

#include "engine/bind/scope.h"

void view_text_note_star(Binder *binder, Span star, ScopeEntryList columns);
void view_text_note_table(Binder *binder, Span name, const Table *table);

// The query's text with all that was noted.
const char *view_text_finish(Binder *binder, Span query);
