// UNIQUEJOIN joins any number of tables on one list of keys. It keeps the keys that a PRESERVE table has, or with no
// such table those that all have.
#pragma once

#include "engine/bind/scope.h"

Relation bind_unique_join(Binder *binder, const AstJoin *ast);
