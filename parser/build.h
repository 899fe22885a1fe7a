// What the grammar's actions call to make nodes. Each keeps the depth of its node, and fails past LIMIT_NESTING, so
// that no later walk over a tree can overflow the stack. The last parameter is the span of the whole node.
#pragma once

#include "lexer/lexeme.h"
#include "parser/ast_statement.h"

enum { DEFAULT_DECIMAL_PRECISION = 10 };

// Names, numbers and failures (build_expr.c).

// Covers those of the parts that are somewhere.
Span ast_span(const Span *parts, int count);
AstName ast_name(Arena *arena, Span span);
AstName ast_qualified_name(Arena *arena, AstName database, AstName name);
// A whole number that an INT can hold.
int64_t ast_count(Span span);
// A number, times the K, M or G after it.
double ast_amount(Arena *arena, Span span);
Text ast_joined(Buffer *strings);
// One more than `deepest_child`.
int ast_depth(int deepest_child, Span span);
// The greater of `depth` and the depths in the list.
int ast_deepest(int depth, AstExprList exprs);
int ast_deepest_key(int depth, AstSortKeyList keys);
int ast_deepest_window(int depth, const AstWindow *window);

_Noreturn void ast_fail_nesting(Span span);

// Expressions (build_expr.c).

AstExpr *ast_literal(Arena *arena, AstLiteralKind kind, Text text, Span span);
AstExpr *ast_number(Arena *arena, Span span);
AstExpr *ast_interval(Arena *arena, AstExpr *value, AstIntervalUnit unit, Span span);
// The `1` of `(1) DAY`.
AstExpr *ast_lone_literal(AstExprList exprs, Span unit);
AstExpr *ast_reference(Arena *arena, AstName name);
AstExpr *ast_field(Arena *arena, AstExpr *base, AstName name, Span span);
// The name that must precede the dot in `db.f()`.
AstName ast_qualifier(const AstExpr *expr);
// `qualifier` may be NULL.
AstExpr *ast_star(Arena *arena, const AstExpr *qualifier, Span span);
AstExpr *ast_cast(Arena *arena, AstExpr *operand, const Type *type, Span span);
AstExpr *ast_formatted_cast(Arena *arena, Span word, AstExpr *operand, const Type *type, AstExpr *pattern, Span span);
AstExpr *ast_subquery(Arena *arena, AstSubquery subquery, Span span);
AstExpr *ast_parentheses(Arena *arena, AstExprList exprs, Span span);

AstExpr *ast_call(Arena *arena, AstName name, AstCall call, Span span);
AstExpr *ast_plain_call(Arena *arena, Span name, AstExprList arguments, Span span);
AstExpr *ast_operator(Arena *arena, const char *name, Span symbol, AstExprList operands, Span span);
AstExpr *ast_unary(Arena *arena, const char *name, Span symbol, AstExpr *operand, Span span);
AstExpr *ast_binary(Arena *arena, const char *name, AstExpr *left, Span symbol, AstExpr *right, Span span);
AstExpr *ast_list_operator(Arena *arena, const char *name, AstExpr *first, Span symbol, AstExprList rest, Span span);
// Like ast_binary, but lengthens `left` if it is already a chain of this operator.
AstExpr *ast_chain(Arena *arena, const char *name, AstExpr *left, Span symbol, AstExpr *right, Span span);
// Gives a predicate the first operand, which it was built without.
AstExpr *ast_predicate(AstExpr *predicate, AstExpr *operand, Span span);
const char *ast_extract_function(AstName unit);
const char *ast_floor_function(AstName unit);

// A list of two, or of one if `second` is NULL.
AstExprList ast_pair(Arena *arena, AstExpr *first, AstExpr *second);

// Windows and keys (build_query.c).

AstFrame ast_short_frame(AstFrameKind kind, AstBound start, Span span);
AstSortKeyList ast_ascending(Arena *arena, AstExprList exprs);
AstSortKeyList ast_clustered(Arena *arena, AstExprList exprs); // the same, with NULLs first in every version
// The members of a list that is only `(a, b)`; any other list as it is.
AstExprList ast_unwrapped(AstExprList exprs);
AstSortKeyList ast_unwrapped_keys(Arena *arena, AstSortKeyList keys);

// Whether a list of keys opens with a parenthesis that closes before its end.
bool ast_goes_past_parentheses(Arena *arena, Span keys);

// Whether its outermost operator binds more loosely than + does.
bool ast_is_looser_than_sum(const AstExpr *expr);

// Queries (build_query.c).

// Puts together the parts of a select that `list` and `clauses` each hold.
AstQuery *ast_select(Arena *arena, const AstSelect *list, AstTableRef *from, AstSelect *clauses, Span span);
AstSelect *ast_transform(Arena *arena, AstExprList inputs, AstTransform *transform, Span span);
AstQuery *ast_values(Arena *arena, AstSelectItemList first, AstExprRows further, Span span);
AstQuery *ast_set_operation(Arena *arena, AstQuery *left, AstSetOperation set, AstQuery *right, Span span);
AstQuery *ast_with(Arena *arena, AstCteList with, AstQuery *body, Span span);
AstQuery *ast_ordered(Arena *arena, AstQuery *body, AstOrdering ordering, Span span);
// Adds a clause to those before it. Fails if it is out of order.
AstOrdering ast_ordering(AstOrdering ordering, AstOrdering clause, Span span);
// Gives its table to a select that came after FROM.
AstQuery *ast_from_first(AstQuery *query, AstTableRef *from);

// Hive reads `db.t`, in one pair of backticks, as two names.
AstTableName ast_table_name(Arena *arena, AstName name);
AstTableRef *ast_named_table(Arena *arena, AstTableName name, AstSample *sample, AstName alias, Span span);
AstTableRef *ast_derived_table(Arena *arena, AstQuery *query, AstName alias, AstNameList columns, Span span);
// All of `input`, in the order of the keys. Without an alias it keeps the input's.
AstTableRef *ast_sorted_table(Arena *arena, AstTableRef *input, AstWindow keys, AstName alias, Span span);
// `condition` holds the ON or the USING.
AstTableRef *ast_join(Arena *arena, AstJoinKind kind, AstTableRef *left, Span keywords, AstTableRef *right,
                      AstJoin condition, Span span);
AstTableRef *ast_lateral_view(Arena *arena, AstExpr *call, bool is_outer, AstName alias, AstNameList columns,
                              Span span);
// Gives a lateral view its input, which is NULL in a select that came after FROM.
AstTableRef *ast_lateral_input(AstTableRef *view, AstTableRef *input);
// The table function that makes these rows.
AstExpr *ast_inline(Arena *arena, AstExprRows rows, Span span);

// Statements (build_statement.c).

AstInsert ast_insert(Arena *arena, AstInsert earlier, AstInsertTarget *target, AstQuery *query);
AstInsert ast_insert_from(AstInsert insert, AstTableRef *from);
AstInsert ast_insert_with(Arena *arena, AstCteList with, AstInsert insert);
// Fails unless each of the values of SKEWED BY has a part for each column.
void ast_check_skew(AstNameList columns, AstExprList values);

AstPartitionValue ast_partition_value(AstName column, const char *comparison, AstExpr *value, Span span);
// A schema of one column. `constraint` may be NULL.
AstSchema ast_column(Arena *arena, AstColumn column, AstConstraint *constraint);
AstConstraint *ast_constraint(AstName name, AstConstraint *rule, AstConstraint enforcement, Span span);
AstStatement *ast_alter(Arena *arena, AstObjectKind object, AstTableName name, AstAlter *change);

// STORED BY with a bare name. Fails unless Hive knows it.
const char *ast_handler(AstName name);

// The WHERE of SHOW TABLES. Returns the type, and fails unless both names are known.
const char *ast_table_type(AstName column, const char *type, Span span);
