// Queries. One in parentheses is a paren_query however many there are, so that `((SELECT 1))` has a single reading.

%nterm <AstQuery *> query bare_query paren_query query_body ordered_query;
%nterm <AstQuery *> set_query set_leaf operand simple_query values;
%nterm <AstQuery *> from_first from_chain from_select select_after_from subquery;
%nterm <AstCteList> with;
%nterm <AstCte> cte;
%nterm <AstSetOperation> set_operator;
%nterm <AstExprRows> rows further_rows;
%nterm <AstSelectItemList> named_values;
%nterm <AstSelectItem> named_value;

query: bare_query | paren_query;

paren_query
    : "(" bare_query ")"   { $$ = $2; $$->is_parenthesized = true; }
    | "(" paren_query ")"  { $$ = $2; $$->has_extra_parentheses = true; }
    ;

bare_query
    : ordered_query
    | with query_body  { $$ = ast_with(arena, $1, $2, @$); }
    ;

query_body: ordered_query | paren_query;

ordered_query
    : set_query
    | operand ordering  { $$ = ast_ordered(arena, $1, $2, @$); }
    ;

set_query
    : simple_query
    | operand set_operator set_leaf  { $$ = ast_set_operation(arena, $1, $2, $3, @$); }
    ;

operand: set_query | paren_query;
set_leaf: simple_query | paren_query;

simple_query
    : values
    | select_list from_clause select_clauses  { $$ = ast_select(arena, $1, $2, $3, @$); }
    ;

values: VALUES "(" named_values ")" further_rows  { $$ = ast_values(arena, $3, $5, @$); };

named_values
    : named_value                   { START($$, $1); }
    | named_values "," named_value  { APPEND($$, $3); }
    ;

named_value
    : expr        { $$ = (AstSelectItem){.expr = $1, .span = @$}; }
    | expr alias  { NEEDS(NAMES_IN_VALUES, @2); $$ = (AstSelectItem){.expr = $1, .span = @$}; APPEND($$.aliases, $2); }
    ;

further_rows: %empty { NOTHING($$); } | "," rows { $$ = $2; };

rows
    : "(" exprs ")"           { START($$, $2); }
    | rows "," "(" exprs ")"  { APPEND($$, $4); }
    ;

%nterm <bool> all_or_distinct;

set_operator
    : UNION all_or_distinct      { $$ = (AstSetOperation){AST_UNION, .is_all = $2}; }
    | INTERSECT all_or_distinct  { $$ = (AstSetOperation){AST_INTERSECT, .is_all = $2}; }
    | EXCEPT all_or_distinct     { $$ = (AstSetOperation){AST_EXCEPT, .is_all = $2}; }
    | MINUS all_or_distinct      { $$ = (AstSetOperation){AST_EXCEPT, .is_all = $2}; }
    ;

all_or_distinct: %empty { $$ = false; } | DISTINCT { $$ = false; } | ALL { $$ = true; };

with
    : WITH cte      { START($$, $2); }
    | with "," cte  { APPEND($$, $3); }
    ;

cte: name opt_column_list AS subquery
    {
        if ($2.count)
            NEEDS(CTE_COLUMNS, @2);
        if ($4->with.count)
            NEEDS(NESTED_WITH, $4->with.items[0].span);
        $$ = (AstCte){$1, $2, $4, @$};
    };

// A query may put its FROM first where it is a statement, a table or a part of WITH.

subquery: paren_query | "(" from_first ")" { $$ = $2; };
from_first: from_chain | with from_chain { $$ = ast_with(arena, $1, $2, @$); };

from_chain
    : from_select
    | from_chain set_operator from_select  { $$ = ast_set_operation(arena, $1, $2, $3, @$); }
    ;

from_select: from select_after_from  { $$ = ast_from_first($2, $1); $$->span = @$; };

// Its table, under any lateral views, is left NULL for ast_from_first to fill in.
select_after_from
    : select_list_after_from lateral_views select_clauses           { $$ = ast_select(arena, $1, $2, $3, @$); }
    | select_list_after_from lateral_views select_clauses ordering
        { $$ = ast_ordered(arena, ast_select(arena, $1, $2, $3, @$), $4, @$); }
    ;

// The select list.

%nterm <AstSelect *> select_list select_list_after_from select_clauses;
%nterm <AstSelectItemList> select_items;
%nterm <AstSelectItem> select_item;
%nterm <AstTransform *> script;
%nterm <FieldList> script_output script_columns;
%nterm <Field> script_column;

select_list
    : SELECT set_quantifier select_items
        { $$ = MAKE(arena, AstSelect, .is_distinct = $2, .items = $3, .items_span = @$); }
    | SELECT TRANSFORM "(" arguments ")" script  { $$ = ast_transform(arena, $4, $6, @$); }
    | REDUCE arguments script                    { $$ = ast_transform(arena, $2, $3, @$); }
    ;

// MAP means what REDUCE does, and parser.c hands it over as that unless it could be the function.
select_list_after_from
    : select_list
    | MAP arguments script  { $$ = ast_transform(arena, $2, $3, @$); }
    ;

select_items
    : select_item                   { START($$, $1); }
    | select_items "," select_item  { APPEND($$, $3); }
    ;

select_item
    : argument             { $$ = (AstSelectItem){.expr = $1, .span = @$}; }
    | expr alias           { $$ = (AstSelectItem){.expr = $1, .span = @$}; APPEND($$.aliases, $2); }
    | expr AS column_list  { $$ = (AstSelectItem){$1, $3, @$}; }
    ;

script: row_format record_writer USING string script_output row_format record_reader
    { $$ = MAKE(arena, AstTransform, $string, $script_output, $1, $6, @$); };

record_writer: %empty | RECORDWRITER string;
record_reader: %empty | RECORDREADER string;

script_output
    : %empty                     { NOTHING($$); }
    | AS script_columns          { $$ = $2; }
    | AS "(" script_columns ")"  { $$ = $3; }
    ;

script_columns
    : script_column                     { START($$, $1); }
    | script_columns "," script_column  { APPEND($$, $3); }
    ;

script_column
    : name       { $$ = (Field){.name = $1.text, .type = &type_string}; }
    | name type  { $$ = (Field){.name = $1.text, .type = $2}; }
    ;

// From WHERE to QUALIFY.

%nterm <AstCondition> where having qualify;
%nterm <AstGroupBy> group_by grouping;
%nterm <AstExprRows> grouping_sets grouping_set_list;
%nterm <AstExprList> grouping_set;
%nterm <AstNamedWindowList> windows window_list;

select_clauses: where group_by having windows qualify
    { $$ = MAKE(arena, AstSelect, .where = $1, .group_by = $2, .having = $3, .windows = $4, .qualify = $5); };

where: %empty { NOTHING($$); } | WHERE expr { $$ = (AstCondition){$2, @$}; };
having: %empty { NOTHING($$); } | HAVING expr { $$ = (AstCondition){$2, @$}; };
qualify: %empty { NOTHING($$); } | QUALIFY expr { NEEDS(QUALIFY, @1); $$ = (AstCondition){$2, @$}; };
group_by: %empty { NOTHING($$); } | GROUP BY grouping { $$ = $3; $$.span = @$; };
windows: %empty { NOTHING($$); } | WINDOW window_list { $$ = $2; };

grouping
    : "(" ")"               { NOTHING($$); }
    | exprs                 { $$ = (AstGroupBy){AST_GROUP_PLAIN, .keys = $1}; }
    | exprs WITH ROLLUP     { $$ = (AstGroupBy){AST_GROUP_ROLLUP, .keys = $1}; }
    | exprs WITH CUBE       { $$ = (AstGroupBy){AST_GROUP_CUBE, .keys = $1}; }
    | ROLLUP "(" exprs ")"  { $$ = (AstGroupBy){AST_GROUP_ROLLUP, .keys = $3}; }
    | CUBE "(" exprs ")"    { $$ = (AstGroupBy){AST_GROUP_CUBE, .keys = $3}; }
    | exprs grouping_sets   { $$ = (AstGroupBy){AST_GROUP_SETS, .keys = $1, .sets = $2}; }
    | grouping_sets         { NEEDS(SETS_WITHOUT_KEYS, @$); $$ = (AstGroupBy){AST_GROUP_SETS, .sets = $1}; }
    ;

grouping_sets: GROUPING SETS "(" grouping_set_list ")"  { $$ = $4; };

grouping_set_list
    : grouping_set                        { START($$, $1); }
    | grouping_set_list "," grouping_set  { APPEND($$, $3); }
    ;

grouping_set
    : "(" ")"  { NOTHING($$); }
    | expr     { $$ = ast_unwrapped(ast_pair(arena, $1, NULL)); }
    ;

window_list
    : name AS window                  { START($$, (AstNamedWindow){$1, $3}); }
    | window_list "," name AS window  { APPEND($$, (AstNamedWindow){$3, $5}); }
    ;

// The clauses that end a query. ast_ordering checks their order.

%nterm <AstOrdering> ordering ordering_clause;

ordering
    : ordering_clause
    | ordering ordering_clause  { $$ = ast_ordering($1, $2, @2); }
    ;

ordering_clause
    : ORDER BY sort_keys       { $$ = (AstOrdering){.order_by = $3, .order_span = @$}; }
    | DISTRIBUTE BY key_exprs  { $$ = (AstOrdering){.distribute_by = $3, .distribute_span = @$}; }
    | SORT BY sort_by_keys     { $$ = (AstOrdering){.sort_by = $3, .sort_span = @$}; }
    | CLUSTER BY key_exprs
        { $$ = (AstOrdering){.sort_by = ast_clustered(arena, $3), .distribute_by = $3, .sort_span = @$,
                             .distribute_span = @$}; }
    | LIMIT count               { $$ = (AstOrdering){.limit = {$2, 0, @$}}; }
    | LIMIT count "," count     { $$ = (AstOrdering){.limit = {$4, $2, @$}}; }
    | LIMIT count OFFSET count  { $$ = (AstOrdering){.limit = {$2, $4, @$}}; }
    ;

// Tables.

%nterm <AstTableRef *> from from_clause joined_tables joinable table named_table lateral_view lateral_views;
%nterm <AstTableRef *> unique_tables unique_table partitioned_call partitioned_input;
%nterm <AstJoinKind> join_kind;
%nterm <AstJoin> join_condition;
%nterm <AstName> alias opt_alias;
%nterm <AstNameList> lateral_names;
%nterm <bool> opt_outer opt_preserve lateral_view_words;
%nterm <AstSample *> sample;
%nterm <AstSample> sample_size;
%nterm <AstExpr *> table_function;

from_clause: %empty { $$ = NULL; } | from;

from
    : FROM joined_tables             { $$ = $2; }
    | FROM UNIQUEJOIN unique_tables  { $$ = $3; }
    ;

unique_tables
    : unique_table
    | unique_tables "," unique_table
        { $$ = ast_join(arena, AST_JOIN_CROSS, $1, @2, $3, (AstJoin){.is_unique = true}, @$); }
    ;

unique_table: opt_preserve table_name sample opt_alias "(" exprs ")"
    { $$ = ast_named_table(arena, $2, $3, $4, @$); $$->table.is_preserved = $1; $$->table.unique_keys = $exprs; };

opt_preserve: %empty { $$ = false; } | PRESERVE { $$ = true; };

// As in Hive, a comma binds like JOIN, and only the first table may be a join in parentheses.
joined_tables
    : joinable
        { if ($1->kind == AST_TABLE_SUBQUERY && $1->query->has_extra_parentheses)
              NEEDS(TABLE_IN_EXTRA_PARENTHESES, @1); }
    | "(" joined_tables ")"        { $$ = $2; }
    | joined_tables "," joinable   { $$ = ast_join(arena, AST_JOIN_CROSS, $1, @2, $3, (AstJoin){0}, @$); }
    | joined_tables join_kind joinable join_condition  { $$ = ast_join(arena, $2, $1, @2, $3, $4, @$); }
    ;

join_kind
    : JOIN                  { $$ = AST_JOIN_INNER; }
    | INNER JOIN            { $$ = AST_JOIN_INNER; }
    | CROSS JOIN            { $$ = AST_JOIN_CROSS; }
    | LEFT opt_outer JOIN   { $$ = AST_JOIN_LEFT; }
    | RIGHT opt_outer JOIN  { $$ = AST_JOIN_RIGHT; }
    | FULL opt_outer JOIN   { $$ = AST_JOIN_FULL; }
    | LEFT SEMI JOIN        { $$ = AST_JOIN_SEMI; }
    | LEFT ANTI JOIN        { NEEDS(LEFT_ANTI_JOIN, @$); $$ = AST_JOIN_ANTI; }
    ;

opt_outer: %empty { $$ = false; } | OUTER { $$ = true; };

join_condition
    : %empty             { NOTHING($$); }
    | ON expr            { $$ = (AstJoin){.on = {$2, @$}}; }
    | USING column_list  { $$ = (AstJoin){.using_columns = $2}; }
    ;

joinable
    : table
    | joinable lateral_view  { $$ = ast_lateral_input($2, $1); }
    ;

table
    : named_table
    | subquery alias opt_column_list
        { if ($3.count) NEEDS(SUBQUERY_COLUMN_NAMES, @3); $$ = ast_derived_table(arena, $1, $2, $3, @$); }
    | TABLE "(" values ")" alias opt_column_list
        { NEEDS(TABLE_OF_VALUES, @1); $3->is_table = true; $$ = ast_derived_table(arena, $3, $5, $6, @$); }
    | partitioned_call
    ;

// A partitioned table function. Those of the noop family hand on their rows, sorted by the keys.
partitioned_call: table_name "(" ON partitioned_input window_keys named_arguments ")" opt_alias
    {
        if (!text_starts_with(text_of($1.name.text), TEXT("noop")))
            UNSUPPORTED(@1, "a partitioned table function", "use window functions");
        $$ = ast_sorted_table(arena, $4, $5, $8, @$);
    };

partitioned_input
    : named_table
    | partitioned_call
    | subquery alias  { $$ = ast_derived_table(arena, $1, $2, (AstNameList){0}, @$); }
    ;

named_arguments: %empty | named_argument_list;
named_argument_list: ARGUMENT "(" expr ")" | named_argument_list "," name "(" expr ")";

named_table
    : table_name sample opt_alias             { $$ = ast_named_table(arena, $1, $2, $3, @$); }
    | table_name properties sample opt_alias
        { $$ = ast_named_table(arena, $1, $3, $4, @$); $$->table.properties = $2; }
    ;

alias: name | AS name { $$ = $2; };
opt_alias: %empty { NOTHING($$); } | alias;

sample
    : %empty                           { $$ = NULL; }
    | TABLESAMPLE "(" sample_size ")"  { $3.span = @$; $$ = arena_copy(arena, &$3, sizeof $3); }
    ;

sample_size
    : BUCKET count OUT OF count           { $$ = (AstSample){AST_SAMPLE_BUCKET, .bucket = $2, .bucket_count = $5}; }
    | BUCKET count OUT OF count ON exprs
        { $$ = (AstSample){AST_SAMPLE_BUCKET, .bucket = $2, .bucket_count = $5, .on = $7}; }
    | NUMBER PERCENT                      { $$ = (AstSample){AST_SAMPLE_PERCENT, .amount = ast_amount(arena, @1)}; }
    | count ROWS                          { $$ = (AstSample){AST_SAMPLE_ROWS, .amount = (double)$1}; }
    | BYTE_LENGTH                         { $$ = (AstSample){AST_SAMPLE_BYTES, .amount = ast_amount(arena, @1)}; }
    ;

lateral_views
    : %empty                      { $$ = NULL; }
    | lateral_views lateral_view  { $$ = ast_lateral_input($2, $1); }
    ;

lateral_view
    : lateral_view_words table_function name lateral_names  { $$ = ast_lateral_view(arena, $2, $1, $3, $4, @$); }
    | lateral TABLE "(" VALUES rows ")" alias opt_column_list
        { NEEDS(TABLE_OF_VALUES, @2); $$ = ast_lateral_view(arena, ast_inline(arena, $5, @5), false, $7, $8, @$); }
    ;

lateral: LATERAL | COMMA_LATERAL;

// Whether it is OUTER.
lateral_view_words
    : LATERAL VIEW opt_outer  { $$ = $3; }
    | COMMA_LATERAL VIEW opt_outer
        { if ($3) NEEDS(COMMA_BEFORE_OUTER_LATERAL, @1); else NEEDS(COMMA_BEFORE_LATERAL, @1);
          $$ = $3; }
    ;

table_function
    : name plain_call           { $$ = ast_call(arena, $1, $2, @$); }
    | name "." name plain_call  { $$ = ast_call(arena, ast_qualified_name(arena, $1, $3), $4, @$); }
    ;

lateral_names: %empty { NOTHING($$); } | AS names %prec LONGEST { $$ = $2; };
