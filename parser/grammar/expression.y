// Expressions, from the loosest operator to the tightest. The levels are Hive's own: `a < b < c` and `a = NOT b` are
// errors, and `a + b IS NULL` tests b.

%nterm <AstExpr *> expr conjunction negation equality comparison predicate arithmetic tested signed postfix primary;
%nterm <AstExpr *> negated prefixed enclosed enclosed_predicate;
%nterm <AstExprList> exprs;

exprs
    : expr            { START($$, $1); }
    | exprs "," expr  { APPEND($$, $3); }
    ;

expr
    : conjunction
    | expr OR conjunction  { $$ = ast_chain(arena, "or", $1, @2, $3, @$); }
    ;

conjunction
    : negation
    | conjunction AND negation  { $$ = ast_chain(arena, "and", $1, @2, $3, @$); }
    ;

negation
    : equality
    | negated
    ;

negated
    : NOT equality  { $$ = ast_unary(arena, "not", @1, $2, @$); }
    | NOT negated   { NEEDS(REPEATED_PREFIXES, @1); $$ = ast_unary(arena, "not", @1, $2, @$); }
    ;

equality
    : comparison
    | equality equal_sign comparison            { $$ = ast_binary(arena, $2, $1, @2, $3, @$); }
    | equality "<=>" comparison                 { $$ = ast_binary(arena, "<=>", $1, @2, $3, @$); }
    | equality IS_NOT_DISTINCT FROM comparison
        { NEEDS(IS_DISTINCT, @2); $$ = ast_binary(arena, "<=>", $1, @2, $4, @$); }
    | equality IS_DISTINCT FROM comparison
        { NEEDS(IS_DISTINCT, @2); $$ = ast_unary(arena, "not", @2, ast_binary(arena, "<=>", $1, @2, $4, @$), @$); }
    | equality equal_sign quantifier paren_query  { $$ = ast_subquery(arena, (AstSubquery){$3, $4, $1, $2}, @$); }
    ;

comparison
    : arithmetic
    | arithmetic order_sign arithmetic              { $$ = ast_binary(arena, $2, $1, @2, $3, @$); }
    | arithmetic predicate                          { $$ = ast_predicate($2, $1, @$); }
    | arithmetic NOT predicate  { $$ = ast_unary(arena, "not", @2, ast_predicate($3, $1, @$), @$); }
    | enclosed
    | enclosed IS test          { NEEDS(IS_TESTS_PREDICATES, @2); $$ = ast_unary(arena, $3, @2, $1, @$); }
    ;

// A comparison that ends in parentheses of its own, so that an IS after it can only test the whole.
enclosed
    : arithmetic order_sign quantifier paren_query  { $$ = ast_subquery(arena, (AstSubquery){$3, $4, $1, $2}, @$); }
    | arithmetic enclosed_predicate                 { $$ = ast_predicate($2, $1, @$); }
    | arithmetic NOT enclosed_predicate  { $$ = ast_unary(arena, "not", @2, ast_predicate($3, $1, @$), @$); }
    | EXISTS paren_query  { $$ = ast_subquery(arena, (AstSubquery){AST_SUBQUERY_EXISTS, .query = $2}, @$); }
    ;

// What NOT may precede. Its first operand is left open, for ast_predicate.
predicate
    : LIKE arithmetic         { $$ = ast_binary(arena, "like", NULL, @1, $2, @$); }
    | RLIKE arithmetic        { $$ = ast_binary(arena, "rlike", NULL, @1, $2, @$); }
    | REGEXP arithmetic       { $$ = ast_binary(arena, "rlike", NULL, @1, $2, @$); }
    | BETWEEN arithmetic AND arithmetic
        { $$ = ast_list_operator(arena, "between", NULL, @1, ast_pair(arena, $2, $4), @$); }
    ;

enclosed_predicate
    : LIKE ANY "(" exprs ")"  { NEEDS(LIKE_ANY, @2); $$ = ast_list_operator(arena, "likeany", NULL, @1, $4, @$); }
    | LIKE ALL "(" exprs ")"  { NEEDS(LIKE_ANY, @2); $$ = ast_list_operator(arena, "likeall", NULL, @1, $4, @$); }
    | IN "(" exprs ")"        { $$ = ast_list_operator(arena, "in", NULL, @1, $3, @$); }
    | IN paren_query          { $$ = ast_subquery(arena, (AstSubquery){AST_SUBQUERY_IN, .query = $2}, @$); }
    ;

%nterm <const char *> equal_sign order_sign prefix test;
%nterm <AstSubqueryKind> quantifier;

equal_sign: "=" { $$ = "="; } | "<>" { $$ = "<>"; };
order_sign: "<" { $$ = "<"; } | "<=" { $$ = "<="; } | ">" { $$ = ">"; } | ">=" { $$ = ">="; };

quantifier
    : ANY   { NEEDS(QUANTIFIED_SUBQUERIES, @$); $$ = AST_SUBQUERY_ANY; }
    | SOME  { NEEDS(QUANTIFIED_SUBQUERIES, @$); $$ = AST_SUBQUERY_ANY; }
    | ALL   { NEEDS(QUANTIFIED_SUBQUERIES, @$); $$ = AST_SUBQUERY_ALL; }
    ;

arithmetic
    : tested
    | arithmetic "|" arithmetic   { $$ = ast_binary(arena, "|", $1, @2, $3, @$); }
    | arithmetic "&" arithmetic   { $$ = ast_binary(arena, "&", $1, @2, $3, @$); }
    | arithmetic "||" arithmetic  { $$ = ast_chain(arena, "concat", $1, @2, $3, @$); }
    | arithmetic "+" arithmetic   { $$ = ast_binary(arena, "+", $1, @2, $3, @$); }
    | arithmetic "-" arithmetic   { $$ = ast_binary(arena, "-", $1, @2, $3, @$); }
    | arithmetic "*" arithmetic   { $$ = ast_binary(arena, "*", $1, @2, $3, @$); }
    | arithmetic "/" arithmetic   { $$ = ast_binary(arena, "/", $1, @2, $3, @$); }
    | arithmetic "%" arithmetic   { $$ = ast_binary(arena, "%", $1, @2, $3, @$); }
    | arithmetic DIV arithmetic   { $$ = ast_binary(arena, "div", $1, @2, $3, @$); }
    | arithmetic "^" arithmetic   { $$ = ast_binary(arena, "^", $1, @2, $3, @$); }
    ;

tested
    : signed
    | signed IS test  { $$ = ast_unary(arena, $3, @2, $1, @$); }
    ;

test
    : NULL         { $$ = "isnull"; }
    | NOT NULL     { $$ = "isnotnull"; }
    | UNKNOWN      { NEEDS(IS_UNKNOWN, @$); $$ = "isnull"; }
    | NOT UNKNOWN  { NEEDS(IS_UNKNOWN, @$); $$ = "isnotnull"; }
    | TRUE         { NEEDS(IS_TRUE, @$); $$ = "istrue"; }
    | NOT TRUE     { NEEDS(IS_TRUE, @$); $$ = "isnottrue"; }
    | FALSE        { NEEDS(IS_TRUE, @$); $$ = "isfalse"; }
    | NOT FALSE    { NEEDS(IS_TRUE, @$); $$ = "isnotfalse"; }
    ;

signed
    : postfix
    | prefixed
    ;

prefixed
    : prefix postfix   { $$ = ast_unary(arena, $1, @1, $2, @$); }
    | prefix prefixed  { NEEDS(REPEATED_PREFIXES, @1); $$ = ast_unary(arena, $1, @1, $2, @$); }
    ;

prefix
    : "-"  { $$ = "negative"; }
    | "+"  { $$ = "positive"; }
    | "~"  { $$ = "~"; }
    ;

postfix
    : primary
    | postfix "[" expr "]"   { $$ = ast_binary(arena, "index", $1, @2, $3, @$); }
    | postfix "." name       { $$ = ast_field(arena, $1, $3, @$); }
    | postfix "." name call  { $$ = ast_call(arena, ast_qualified_name(arena, ast_qualifier($1), $3), $4, @$); }
    ;

primary
    : constant
    | interval
    | special_call
    | name                       { $$ = ast_reference(arena, $1); }
    | function_name call         { $$ = ast_call(arena, $1, $2, @$); }
    | "(" exprs ")"              { $$ = ast_parentheses(arena, $2, @$); }
    | paren_query %prec LONGEST  { $$ = ast_subquery(arena, (AstSubquery){AST_SUBQUERY_SCALAR, .query = $1}, @$); }
    ;

// Constants.

%nterm <AstExpr *> constant number text interval;
%nterm <Buffer> strings;
%nterm <AstIntervalUnit> unit;

constant
    : number
    | TYPED_NUMBER              { $$ = ast_number(arena, @1); }
    | strings                   { $$ = ast_literal(arena, AST_LITERAL_STRING, ast_joined(&$1), @$); }
    | NULL                      { $$ = ast_literal(arena, AST_LITERAL_NULL, TEXT("NULL"), @$); }
    | TRUE                      { $$ = ast_literal(arena, AST_LITERAL_BOOLEAN, TEXT("true"), @$); }
    | FALSE                     { $$ = ast_literal(arena, AST_LITERAL_BOOLEAN, TEXT("false"), @$); }
    | DATE STRING_LITERAL       { $$ = ast_literal(arena, AST_LITERAL_DATE, lexeme_string(arena, @2), @$); }
    | TIMESTAMP STRING_LITERAL  { $$ = ast_literal(arena, AST_LITERAL_TIMESTAMP, lexeme_string(arena, @2), @$); }
    | TIMESTAMPLOCALTZ STRING_LITERAL
        { NEEDS(INSTANT_TYPE, @$); $$ = ast_literal(arena, AST_LITERAL_INSTANT, lexeme_string(arena, @2), @$); }
    | CURRENT_DATE              { $$ = ast_operator(arena, "current_date", @1, (AstExprList){0}, @$); }
    | CURRENT_TIMESTAMP         { $$ = ast_operator(arena, "current_timestamp", @1, (AstExprList){0}, @$); }
    ;

number: NUMBER        { $$ = ast_number(arena, @1); };
text: STRING_LITERAL  { $$ = ast_literal(arena, AST_LITERAL_STRING, lexeme_string(arena, @1), @$); };

strings
    : STRING_LITERAL          { $$ = (Buffer){.arena = arena}; buffer_add(&$$, lexeme_string(arena, @1)); }
    | strings STRING_LITERAL  { buffer_add(&$$, lexeme_string(arena, @2)); }
    ;

interval
    : number unit                 { $$ = ast_interval(arena, $1, $2, @$); }
    | text unit                   { $$ = ast_interval(arena, $1, $2, @$); }
    | "(" exprs ")" unit          { $$ = ast_interval(arena, ast_lone_literal($2, @4), $4, @$); }
    | INTERVAL number unit        { $$ = ast_interval(arena, $2, $3, @$); }
    | INTERVAL text unit          { $$ = ast_interval(arena, $2, $3, @$); }
    | INTERVAL "(" expr ")" unit  { $$ = ast_interval(arena, $3, $5, @$); }
    ;

unit
    : years TO months      { $$ = AST_INTERVAL_YEAR_TO_MONTH; }
    | days TO seconds      { $$ = AST_INTERVAL_DAY_TO_SECOND; }
    | years %prec LONGEST  { $$ = AST_INTERVAL_YEAR; }
    | months               { $$ = AST_INTERVAL_MONTH; }
    | days %prec LONGEST   { $$ = AST_INTERVAL_DAY; }
    | hours                { $$ = AST_INTERVAL_HOUR; }
    | minutes              { $$ = AST_INTERVAL_MINUTE; }
    | seconds              { $$ = AST_INTERVAL_SECOND; }
    ;

years: YEAR | YEARS;
months: MONTH | MONTHS;
days: DAY | DAYS;
hours: HOUR | HOURS;
minutes: MINUTE | MINUTES;
seconds: SECOND | SECONDS;

// Calls.

%nterm <AstName> function_name;
%nterm <AstCall> call plain_call;
%nterm <AstExprList> arguments opt_arguments branches case_body;
%nterm <AstExpr *> argument star special_call;
%nterm <bool> set_quantifier null_treatment;
%nterm <const char *> trim_side;

function_name: name | reserved_function { $$ = ast_name(arena, @1); };

reserved_function
    : IF | ARRAY | MAP | GROUPING | CURRENT_DATE | CURRENT_TIMESTAMP
    | BOOLEAN | SMALLINT | INT | BIGINT | FLOAT | DOUBLE | BINARY | DATE | TIMESTAMP
    ;

// All that follows the function's name.
call
    : plain_call %prec LONGEST
    | plain_call OVER window                              { $$.over = $3; }
    | plain_call null_treatment OVER window               { $$.ignores_nulls = $2; $$.over = $4; }
    | plain_call WITHIN GROUP "(" ORDER BY sort_keys ")"  { NEEDS(WITHIN_GROUP, @2); $$.within_group = $7; }
    ;

plain_call
    : "(" set_quantifier opt_arguments ")"             { $$ = (AstCall){.is_distinct = $2, .arguments = $3}; }
    | "(" set_quantifier arguments null_treatment ")"
        { $$ = (AstCall){.is_distinct = $2, .arguments = $3, .ignores_nulls = $4}; }
    ;

set_quantifier: %empty { $$ = false; } | ALL { $$ = false; } | DISTINCT { $$ = true; };
opt_arguments: %empty { NOTHING($$); } | arguments;
argument: expr | star;

null_treatment
    : IGNORE NULLS   { NEEDS(NULL_TREATMENT, @$); $$ = true; }
    | RESPECT NULLS  { NEEDS(NULL_TREATMENT, @$); $$ = false; }
    ;

arguments
    : argument                { START($$, $1); }
    | arguments "," argument  { APPEND($$, $3); }
    ;

star
    : "*"              { $$ = ast_star(arena, NULL, @$); }
    | postfix "." "*"  { $$ = ast_star(arena, $1, @$); }
    ;

special_call
    : CASE case_body END                                 { $$ = ast_operator(arena, "when", @1, $2, @$); }
    | CASE expr case_body END                            { $$ = ast_list_operator(arena, "case", $2, @1, $3, @$); }
    | CAST "(" expr AS type ")"
        { if (type_is_nested($5)) NEEDS(NESTED_CASTS, @5); $$ = ast_cast(arena, $3, $5, @$); }
    | CAST "(" expr AS type FORMAT text ")"
        { NEEDS(CAST_FORMAT, @6); $$ = ast_formatted_cast(arena, @1, $3, $5, $7, @$); }
    | EXTRACT "(" name FROM expr ")"        { $$ = ast_unary(arena, ast_extract_function($3), @1, $5, @$); }
    | FLOOR "(" expr TO name ")"            { $$ = ast_unary(arena, ast_floor_function($5), @1, $3, @$); }
    | FLOOR "(" expr ")"                    { $$ = ast_plain_call(arena, @1, ast_pair(arena, $3, NULL), @$); }
    | TRIM "(" opt_arguments ")"            { $$ = ast_plain_call(arena, @1, $3, @$); }
    | TRIM "(" FROM expr ")"                { NEEDS(TRIM_FROM, @$); $$ = ast_unary(arena, "trim", @1, $4, @$); }
    | TRIM "(" expr FROM expr ")"           { NEEDS(TRIM_FROM, @$); $$ = ast_binary(arena, "trim", $5, @1, $3, @$); }
    | TRIM "(" trim_side FROM expr ")"      { NEEDS(TRIM_FROM, @$); $$ = ast_unary(arena, $3, @1, $5, @$); }
    | TRIM "(" trim_side expr FROM expr ")" { NEEDS(TRIM_FROM, @$); $$ = ast_binary(arena, $3, $6, @1, $4, @$); }
    ;

trim_side: LEADING { $$ = "ltrim"; } | TRAILING { $$ = "rtrim"; } | BOTH { $$ = "trim"; };

case_body: branches | branches ELSE expr { APPEND($$, $3); };

branches
    : WHEN expr THEN expr           { $$ = ast_pair(arena, $2, $4); }
    | branches WHEN expr THEN expr  { APPEND($$, $3); APPEND($$, $5); }
    ;

// Windows and sort keys.

%nterm <AstWindow *> window;
%nterm <AstWindow> window_keys;
%nterm <AstFrame> frame;
%nterm <AstFrameKind> frame_kind;
%nterm <AstBound> bound;
%nterm <AstName> opt_name;
%nterm <AstExprList> key_exprs;
%nterm <AstSortKeyList> sort_keys sort_by_keys more_sort_keys opt_order_by opt_sort_by;
%nterm <AstSortKey> sort_key directed_key;
%nterm <bool> direction;
%nterm <AstNullOrder> null_order;

window
    : name                                { $$ = MAKE(arena, AstWindow, .base = $1, .span = @$); }
    | "(" opt_name window_keys frame ")"  { $$ = MAKE(arena, AstWindow, $2, $3.partition_by, $3.order_by, $4, @$); }
    ;

opt_name: %empty { NOTHING($$); } | name;

window_keys
    : opt_order_by                         { $$ = (AstWindow){.order_by = $1}; }
    | SORT BY sort_by_keys                 { $$ = (AstWindow){.order_by = $3}; }
    | PARTITION BY key_exprs opt_order_by  { $$ = (AstWindow){.partition_by = $3, .order_by = $4}; }
    | DISTRIBUTE BY key_exprs opt_sort_by  { $$ = (AstWindow){.partition_by = $3, .order_by = $4}; }
    | CLUSTER BY key_exprs  { $$ = (AstWindow){.partition_by = $3, .order_by = ast_ascending(arena, $3)}; }
    ;

opt_order_by: %empty { NOTHING($$); } | ORDER BY sort_keys { $$ = $3; };
opt_sort_by: %empty { NOTHING($$); } | SORT BY sort_by_keys { $$ = $3; };

frame
    : %empty                              { NOTHING($$); }
    | frame_kind bound                    { $$ = ast_short_frame($1, $2, @$); }
    | frame_kind BETWEEN bound AND bound  { $$ = (AstFrame){$1, $3, $5, @$}; }
    ;

frame_kind: ROWS { $$ = AST_FRAME_ROWS; } | RANGE { $$ = AST_FRAME_RANGE; };

%nterm <int64_t> distance;

distance: count  { if ($1 == 0) NEEDS(ZERO_FRAME_BOUND, @1); };

bound
    : UNBOUNDED PRECEDING  { $$ = (AstBound){AST_BOUND_UNBOUNDED_PRECEDING, 0, @$}; }
    | distance PRECEDING   { $$ = (AstBound){AST_BOUND_PRECEDING, $1, @$}; }
    | CURRENT ROW          { $$ = (AstBound){AST_BOUND_CURRENT_ROW, 0, @$}; }
    | distance FOLLOWING   { $$ = (AstBound){AST_BOUND_FOLLOWING, $1, @$}; }
    | UNBOUNDED FOLLOWING  { $$ = (AstBound){AST_BOUND_UNBOUNDED_FOLLOWING, 0, @$}; }
    ;

// The keys of PARTITION, DISTRIBUTE, CLUSTER and SORT BY may stand in parentheses, which then make no struct.
key_exprs: exprs
    { if (ast_goes_past_parentheses(arena, @1)) NEEDS(KEYS_PAST_PARENTHESIS, @1); $$ = ast_unwrapped($1); };

sort_by_keys
    : sort_keys
        { if (ast_goes_past_parentheses(arena, @1)) NEEDS(KEYS_PAST_PARENTHESIS, @1);
          $$ = ast_unwrapped_keys(arena, $1); }
    | "(" directed_key more_sort_keys ")"            { START($$, $2); LIST_PUSH_ALL(arena, $$, $3); }
    | "(" exprs "," directed_key more_sort_keys ")"
        { $$ = ast_ascending(arena, $2); APPEND($$, $4); LIST_PUSH_ALL(arena, $$, $5); }
    ;

more_sort_keys: %empty { NOTHING($$); } | "," sort_keys { $$ = $2; };

sort_keys
    : sort_key                { START($$, $1); }
    | sort_keys "," sort_key  { APPEND($$, $3); }
    ;

sort_key: directed_key | expr { $$ = (AstSortKey){.expr = $1, .span = @$}; };

directed_key
    : expr direction             { $$ = (AstSortKey){$1, $2, AST_NULLS_UNSTATED, @$}; }
    | expr null_order            { $$ = (AstSortKey){$1, false, $2, @$}; }
    | expr direction null_order  { $$ = (AstSortKey){$1, $2, $3, @$}; }
    ;

direction: ASC { $$ = false; } | DESC { $$ = true; };
null_order: NULLS FIRST { $$ = AST_NULLS_FIRST; } | NULLS LAST { $$ = AST_NULLS_LAST; };
