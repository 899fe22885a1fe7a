// Binds what looks like a call: operators, built-in functions, macros, and the forms that evaluate lazily.
#pragma once

#include "engine/bind/expr/expr.h"

const Expr *bind_call(const ExprContext *context, const AstExpr *ast);

// The built-in function that a call names, or a failure that says why there is none.
const Function *call_function(const Binder *binder, const AstName *name);

// The arguments of an aggregate or window call.
ExprList call_aggregate_arguments(const ExprContext *context, const AstExpr *ast, const Function *function);

// Whether the expression calls a table function, or a macro that is one.
bool call_makes_rows(const Binder *binder, const AstExpr *ast);

// Binds such a call, and gives its converted arguments.
const Call *call_bind_table_function(const ExprContext *context, const AstExpr *ast, ExprList *arguments);
