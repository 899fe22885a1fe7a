// Writes out the call of a macro. One that stands in for a Java function may have several definitions.
#pragma once

#include "engine/bind/expr/expr.h"

// The latest macro of this name, or NULL. It also stands in for `db.name`, since its own name cannot have a database.
const Macro *macro_find(const Environment *environment, const char *name);

// The class for which CREATE FUNCTION has declared the name, in the database or as a temporary function; or NULL.
const char *macro_java_class(Arena *arena, const Environment *environment, const char *database, const char *name);

// The built-in function of this name, or the one whose class CREATE FUNCTION has given it; or NULL.
const Function *macro_find_built_in(Arena *arena, const Environment *environment, const char *database,
                                    const char *name);

// Of the definitions that `latest` leads to, the one that takes these arguments best. Fails if none takes as many.
const Macro *macro_choose(const Binder *binder, const AstExpr *call, const Macro *latest, ExprList arguments);

// The syntax tree of its body.
const AstExpr *macro_body(Arena *arena, const Macro *macro, const AstExpr *call);

// Binds the body, or a part of it, with these arguments for the parameters.
const Expr *macro_expand(Binder *binder, const AstExpr *call, const Macro *macro, const AstExpr *body,
                         ExprList arguments);
