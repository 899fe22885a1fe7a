// USING joins on columns of one name, which `*` then shows once, and first.
#pragma once

#include "engine/bind/scope.h"

// Gives `join` its condition. `both` has the names of `left` and then those of `right`.
Relation join_using(Binder *binder, const AstJoin *ast, Plan *join, const Scope *left, const Scope *right,
                    const Scope *both);
