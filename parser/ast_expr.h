// The syntax tree of an expression. Nearly everything is a call by Hive's own function name:
//
//     a + b  a - b  a * b  a / b  a % b  a DIV b     "+" "-" "*" "/" "%" "div"
//     a & b  a | b  a ^ b  ~a  -a  +a                "&" "|" "^" "~" "negative" "positive"
//     a || b || c                                    "concat", with every operand of the chain
//     =, ==   <>, !=   <  <=  >  >=                  "=" "<>" "<" "<=" ">" ">="
//     a <=> b, a IS NOT DISTINCT FROM b              "<=>"
//     a AND b AND c   a OR b OR c   NOT a, !a        "and" and "or", with every operand of the chain; "not"
//     a LIKE b   a RLIKE b, a REGEXP b               "like" "rlike"
//     a LIKE ANY (b, c)   a LIKE ALL (b, c)          "likeany"(a, b, c) "likeall"(a, b, c)
//     a IN (b, c)   a BETWEEN b AND c                "in"(a, b, c) "between"(a, b, c)
//     a IS [NOT] NULL, UNKNOWN, TRUE, FALSE          "isnull" "isnotnull" "istrue" "isnottrue" "isfalse" "isnotfalse"
//     CASE WHEN p THEN a ... [ELSE z] END            "when"(p, a, ... [, z])
//     CASE x WHEN v THEN a ... [ELSE z] END          "case"(x, v, a, ... [, z])
//     a[i]   (a, b)                                  "index"(a, i) "struct"(a, b)
//     EXTRACT(DOW FROM a)   FLOOR(a TO DAY)          "dayofweek"(a) "floor_day"(a), and so on
//     TRIM(LEADING c FROM a)                         "ltrim"(a, c), and so on
//     CURRENT_DATE   CURRENT_TIMESTAMP               "current_date"() "current_timestamp"()
//
// NOT IN, NOT LIKE, NOT BETWEEN and IS DISTINCT FROM are "not" around the plain form. Parentheses leave no node.
#pragma once

#include "common/source.h"
#include "common/word_set.h"
#include "values/type.h"

typedef struct AstExpr AstExpr;
typedef struct AstQuery AstQuery;
typedef LIST(AstExpr *) AstExprList;

// An identifier. One that is optional and absent has a NULL text.
typedef struct AstName {
    const char *text;    // in lower case, without backticks
    const char *written; // in the user's case, without backticks
    bool is_quoted;
    Span span;
} AstName;

typedef LIST(AstName) AstNameList;

typedef enum AstLiteralKind {
    AST_LITERAL_NULL,
    AST_LITERAL_BOOLEAN,   // "true" or "false"
    AST_LITERAL_NUMBER,    // "1", "1.50", "5.", "1e3": no sign, no suffix
    AST_LITERAL_STRING,    // unescaped, and joined with its neighbours
    AST_LITERAL_DATE,      // DATE '...'
    AST_LITERAL_TIMESTAMP, // TIMESTAMP '...'
    AST_LITERAL_INSTANT,   // TIMESTAMPLOCALTZ '...'
} AstLiteralKind;

typedef enum AstNumberSuffix {
    AST_SUFFIX_NONE,
    AST_SUFFIX_TINYINT,  // 1Y
    AST_SUFFIX_SMALLINT, // 1S
    AST_SUFFIX_BIGINT,   // 1L
    AST_SUFFIX_DECIMAL,  // 1BD
    AST_SUFFIX_DOUBLE,   // 1D
    AST_SUFFIX_FLOAT,    // 1F
} AstNumberSuffix;

typedef struct AstLiteral {
    AstLiteralKind kind;
    Text text; // a NUL follows it
    AstNumberSuffix suffix;
    bool is_suffix_lower_case; // 1l, which Hive parses and then refuses
} AstLiteral;

typedef enum AstIntervalUnit {
    AST_INTERVAL_YEAR_TO_MONTH,
    AST_INTERVAL_DAY_TO_SECOND,
    AST_INTERVAL_YEAR,
    AST_INTERVAL_MONTH,
    AST_INTERVAL_DAY,
    AST_INTERVAL_HOUR,
    AST_INTERVAL_MINUTE,
    AST_INTERVAL_SECOND,
} AstIntervalUnit;

typedef enum AstNullOrder { AST_NULLS_UNSTATED, AST_NULLS_FIRST, AST_NULLS_LAST } AstNullOrder;

typedef struct AstSortKey {
    AstExpr *expr;
    bool is_descending;
    AstNullOrder nulls;
    Span span;
} AstSortKey;

typedef LIST(AstSortKey) AstSortKeyList;

// In the order of the rows that they name.
typedef enum AstBoundKind {
    AST_BOUND_UNBOUNDED_PRECEDING,
    AST_BOUND_PRECEDING,
    AST_BOUND_CURRENT_ROW,
    AST_BOUND_FOLLOWING,
    AST_BOUND_UNBOUNDED_FOLLOWING,
} AstBoundKind;

typedef struct AstBound {
    AstBoundKind kind;
    int64_t offset; // of PRECEDING and FOLLOWING; not negative
    Span span;
} AstBound;

typedef enum AstFrameKind { AST_FRAME_UNSTATED, AST_FRAME_ROWS, AST_FRAME_RANGE } AstFrameKind;

// A frame written with one bound ends at the current row.
typedef struct AstFrame {
    AstFrameKind kind;
    AstBound start, end;
    Span span;
} AstFrame;

// DISTRIBUTE BY and SORT BY are spellings of the two lists, and CLUSTER BY fills both.
typedef struct AstWindow {
    AstName base; // OVER w, or OVER (w ROWS ...)
    AstExprList partition_by;
    AstSortKeyList order_by;
    AstFrame frame;
    Span span;
} AstWindow;

typedef struct AstCall {
    AstName name; // "db.name" if qualified. An operator's span is that of its first symbol.
    AstExprList arguments;
    bool is_operator; // written with syntax of its own, not as name(...)
    bool is_star;     // count(*), which has no arguments
    bool is_distinct;
    bool ignores_nulls;
    AstSortKeyList within_group;
    AstWindow *over; // may be NULL
} AstCall;

typedef enum AstSubqueryKind {
    AST_SUBQUERY_SCALAR,
    AST_SUBQUERY_EXISTS,
    AST_SUBQUERY_IN,
    AST_SUBQUERY_ANY, // or SOME
    AST_SUBQUERY_ALL,
} AstSubqueryKind;

typedef struct AstSubquery {
    AstSubqueryKind kind;
    AstQuery *query;
    AstExpr *operand;       // of IN, ANY and ALL
    const char *comparison; // of ANY and ALL: "=", "<" and so on
} AstSubquery;

typedef enum AstExprKind {
    AST_EXPR_LITERAL,
    AST_EXPR_INTERVAL,
    AST_EXPR_NAME,  // also DEFAULT in VALUES and SET, which is not a reserved word
    AST_EXPR_FIELD, // a.b, whether `a` turns out to be a table or a struct
    AST_EXPR_STAR,  // *, t.* or db.t.*, as a select item or as an argument
    AST_EXPR_CALL,
    AST_EXPR_CAST, // also int(a), date(a) and the like
    AST_EXPR_SUBQUERY,
} AstExprKind;

struct AstExpr {
    AstExprKind kind;
    int depth; // of the tree below, subqueries included; at most LIMIT_NESTING
    bool is_parenthesized;
    Span span;
    union {
        AstLiteral literal;
        struct {
            AstExpr *value; // a number or a string literal, or any expression if it was in parentheses
            AstIntervalUnit unit;
        } interval;
        AstName name;
        struct {
            AstExpr *base;
            AstName name;
        } field;
        struct {
            AstName database, table; // either may be absent
        } star;
        AstCall call;
        struct {
            AstExpr *operand;
            const Type *type;
        } cast;
        AstSubquery subquery;
    };
};

// `names` has spaces between them.
static inline bool ast_is_operator(const AstExpr *ast, const char *names) {
    return ast->kind == AST_EXPR_CALL && ast->call.is_operator && word_set_has(names, text_of(ast->call.name.text));
}
