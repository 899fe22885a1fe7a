// The syntax tree of a query: selects, joined by set operations, over a tree of tables.
// The span of a clause that was not written is nowhere, and its expression NULL or its list empty.
#pragma once

#include "common/properties.h"
#include "parser/ast_expr.h"

typedef struct AstTableRef AstTableRef;

// The name of a table or a view.
typedef struct AstTableName {
    AstName database; // may be absent
    AstName name;
    Span span;
} AstTableName;

// ROW FORMAT. What was not written is NULL; strings are unescaped once, as any literal is.
typedef struct AstRowFormat {
    bool is_delimited;
    Text field_delimiter, escape, collection_delimiter, map_key_delimiter, line_delimiter, null_text;
    const char *serde;
    Properties serde_properties;
    Span span;
} AstRowFormat;

typedef struct AstSelectItem {
    AstExpr *expr;
    AstNameList aliases; // none, one, or those of a table function: AS (a, b)
    Span span;
} AstSelectItem;

typedef LIST(AstSelectItem) AstSelectItemList;

// SELECT TRANSFORM(...), MAP ... or REDUCE ...: the select's items are the script's input.
typedef struct AstTransform {
    const char *command;
    FieldList columns; // after AS, STRING where no type was written; empty without AS
    AstRowFormat input_format, output_format;
    Span span;
} AstTransform;

typedef enum AstGroupKind { AST_GROUP_PLAIN, AST_GROUP_ROLLUP, AST_GROUP_CUBE, AST_GROUP_SETS } AstGroupKind;

typedef LIST(AstExprList) AstExprRows;

typedef struct AstGroupBy {
    AstGroupKind kind;
    AstExprList keys; // empty in GROUP BY GROUPING SETS (...) and GROUP BY ()
    AstExprRows sets;
    Span span;
} AstGroupBy;

// WHERE, HAVING, QUALIFY or ON. The span starts at the keyword.
typedef struct AstCondition {
    AstExpr *expr;
    Span span;
} AstCondition;

typedef struct AstNamedWindow {
    AstName name;
    AstWindow *window;
} AstNamedWindow;

typedef LIST(AstNamedWindow) AstNamedWindowList;

typedef struct AstSelect {
    bool is_distinct;
    AstSelectItemList items;
    Span items_span;         // from SELECT to the last item
    AstTransform *transform; // may be NULL
    AstTableRef *from;       // may be NULL. The selects of a FROM-first statement share one.
    AstCondition where;
    AstGroupBy group_by;
    AstCondition having;
    AstNamedWindowList windows;
    AstCondition qualify;
    Span span;
} AstSelect;

typedef enum AstSetOperator { AST_UNION, AST_INTERSECT, AST_EXCEPT } AstSetOperator;

typedef LIST(AstQuery *) AstQueryList;

// Applied from left to right. As in Hive, INTERSECT binds no tighter than the others.
typedef struct AstSetOperation {
    AstSetOperator operation;
    bool is_all;
    AstQueryList operands; // two or more
} AstSetOperation;

typedef struct AstCte {
    AstName name;
    AstNameList columns;
    AstQuery *query;
    Span span;
} AstCte;

typedef LIST(AstCte) AstCteList;

typedef struct AstLimit {
    int64_t count, offset;
    Span span; // nowhere: there is no limit
} AstLimit;

// The clauses that end a query. CLUSTER BY fills both `distribute_by` and `sort_by`.
typedef struct AstOrdering {
    AstSortKeyList order_by, sort_by;
    AstExprList distribute_by;
    Span order_span, sort_span, distribute_span;
    AstLimit limit;
} AstOrdering;

typedef enum AstQueryKind {
    AST_QUERY_SELECT,
    AST_QUERY_SET_OPERATION,
    AST_QUERY_VALUES,
    AST_QUERY_NESTED, // (SELECT ... LIMIT 5) ORDER BY ...: both the inner and the outer query have an ordering
} AstQueryKind;

struct AstQuery {
    AstQueryKind kind;
    int depth; // at most LIMIT_NESTING
    bool is_parenthesized, has_extra_parentheses;
    bool is_table;           // TABLE (VALUES ...)
    AstNameList value_names; // of the columns of VALUES; each may be absent
    AstCteList with;
    union {
        AstSelect *select;
        AstSetOperation set;
        AstExprRows rows; // not always of one length
        AstQuery *nested;
    };
    AstOrdering ordering;
    Span span;
};

typedef enum AstSampleKind { AST_SAMPLE_BUCKET, AST_SAMPLE_PERCENT, AST_SAMPLE_ROWS, AST_SAMPLE_BYTES } AstSampleKind;

typedef struct AstSample {
    AstSampleKind kind;
    int64_t bucket, bucket_count; // BUCKET 1 OUT OF 4
    AstExprList on;
    double amount; // of the other kinds
    Span span;
} AstSample;

typedef enum AstJoinKind {
    AST_JOIN_INNER,
    AST_JOIN_CROSS, // also a comma. Hive allows it an ON.
    AST_JOIN_LEFT,
    AST_JOIN_RIGHT,
    AST_JOIN_FULL,
    AST_JOIN_SEMI,
    AST_JOIN_ANTI,
} AstJoinKind;

typedef struct AstJoin {
    AstJoinKind kind;
    AstTableRef *left, *right;
    AstCondition on;
    AstNameList using_columns;
    Span span;      // from the join's keywords to its condition
    bool is_unique; // a comma of UNIQUEJOIN, whose tables hold the keys
} AstJoin;

typedef struct AstLateralView {
    AstTableRef *input;
    AstExpr *call;
    bool is_outer;
    Span span; // from LATERAL
} AstLateralView;

typedef enum AstTableRefKind {
    AST_TABLE_NAMED,
    AST_TABLE_SUBQUERY, // also (VALUES ...) t (a, b)
    AST_TABLE_JOIN,
    AST_TABLE_LATERAL_VIEW,
} AstTableRefKind;

struct AstTableRef {
    AstTableRefKind kind;
    int depth;           // at most LIMIT_NESTING
    AstName alias;       // absent on a join, and optional on a named table
    AstNameList columns; // new names for the columns of a subquery or a lateral view
    union {
        struct {
            AstTableName name;
            AstSample *sample;       // may be NULL
            Properties properties;   // FROM t ('key' = 'value')
            AstExprList unique_keys; // in a UNIQUEJOIN
            bool is_preserved;       // likewise
        } table;
        AstQuery *query;
        AstJoin join;
        AstLateralView lateral;
    };
    Span span;
};
