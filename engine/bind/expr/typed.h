// Builds typed expressions from typed parts: adds the implicit conversions, and works out what is constant.
#pragma once

#include "engine/bind/binder.h"

const Expr *typed_null(Binder *binder, Span span, const Type *type);
const Expr *typed_boolean(Binder *binder, Span span, bool truth);
const Expr *typed_integer(Binder *binder, Span span, const Type *type, int64_t integer);
const Expr *typed_string(Binder *binder, Span span, const char *string);

// CAST, as the user wrote it. Fails where Hive has no such cast.
const Expr *typed_cast(Binder *binder, Span span, const Expr *expr, const Type *type);

// A conversion that the caller knows to be allowed.
const Expr *typed_conversion(Binder *binder, const Expr *expr, const Type *type);

// Fails unless the expression is a BOOLEAN or a bare NULL. `user` is what needs it, such as "WHERE".
const Expr *typed_condition(Binder *binder, const Expr *expr, const char *user);

// The same where Hive 4 casts any value to BOOLEAN.
const Expr *typed_truth(Binder *binder, const Expr *expr, const char *user);

// For AND, OR and NOT, to which a nested value is true unless it is NULL.
const Expr *typed_operand_truth(Binder *binder, const Expr *expr, const char *user);

// Binds a function of any kind, and replaces `arguments` with a list of the converted ones.
const Call *typed_bound_call(Binder *binder, Span span, const Function *function, ExprList *arguments);

// Calls of scalar functions.
const Expr *typed_function(Binder *binder, Span span, const Function *function, ExprList arguments);
const Expr *typed_call(Binder *binder, Span span, const char *name, ExprList arguments);

// EXPR_AND or EXPR_OR.
const Expr *typed_logic(Binder *binder, Span span, ExprKind kind, ExprList conditions);

// The type that holds both the earlier branches and this one. Fails if there is none.
const Type *typed_branch_type(Binder *binder, const Type *so_far, const Expr *branch);

// Conditions and results in turn, then perhaps a result for ELSE.
const Expr *typed_case(Binder *binder, Span span, ExprList arguments);
const Expr *typed_coalesce(Binder *binder, Span span, ExprList arguments);
const Expr *typed_nvl(Binder *binder, Span span, ExprList arguments);

const Expr *typed_field(Binder *binder, Span span, const Expr *base, const AstName *name);

// Whether BEHAVIOUR_EPOCH_CASTS is about this cast.
bool typed_is_epoch_cast(const Type *from, const Type *to);

// Fails on a bare NULL, if the version lacks the word for it in behaviours.def, such as `not(void)`.
void typed_check_bare_null(const Binder *binder, Text word, const Expr *expr);
