// A join in FROM.
#pragma once

#include "engine/bind/scope.h"

Relation bind_join(Binder *binder, const AstJoin *ast);
