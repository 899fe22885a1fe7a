// `a <=> b` outside a join's ON. There Hive looks for NULLs before it converts text to the other side's type, so text
// that cannot be converted gives NULL, as it does in `a = b`.
#pragma once

#include "engine/bind/binder.h"

const Expr *null_safe_equal(Binder *binder, Span span, const Function *function, ExprList arguments);
