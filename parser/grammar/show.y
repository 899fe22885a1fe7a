// SHOW and DESCRIBE.

%code {
#define SHOW(name, ...) STATEMENT(SHOW, .show = {.kind = AST_##name, __VA_ARGS__})
};

%nterm <AstStatement *> show_statement;
%nterm <AstName> in_database;
%nterm <const char *> pattern opt_pattern like_pattern function_pattern;
%nterm <AstDetail> detail extended tables;
%nterm <AstNameList> column_path opt_column_path;
%nterm <AstOrdering> opt_ordering;
%nterm <bool> opt_sorted;

show_statement
    : SHOW databases like_pattern                      { $$ = SHOW(SHOW_DATABASES, .pattern = $3); }
    | SHOW tables in_database opt_pattern  { $$ = SHOW(SHOW_TABLES, .detail = $2, .database = $3, .pattern = $4); }
    | SHOW tables in_database WHERE name "=" string
        { NEEDS(SHOW_TABLE_TYPES, @4);
          $$ = SHOW(SHOW_TABLES, .detail = $2, .database = $3, .table_type = ast_table_type($5, $7, @7)); }
    | SHOW VIEWS in_database opt_pattern               { $$ = SHOW(SHOW_VIEWS, .database = $3, .pattern = $4); }
    | SHOW MATERIALIZED VIEWS in_database opt_pattern
        { NEEDS(SHOW_MATERIALIZED_VIEWS, @2); $$ = SHOW(SHOW_MATERIALIZED_VIEWS, .database = $4, .pattern = $5); }
    | SHOW TABLE EXTENDED in_database LIKE pattern opt_partition
        { $$ = SHOW(SHOW_TABLE_EXTENDED, .database = $4, .pattern = $6, .partition = $7); }
    | SHOW opt_sorted COLUMNS from_or_in table_name in_database opt_pattern
        { if ($7) NEEDS(SHOW_COLUMNS_PATTERN, @7);
          $$ = SHOW(SHOW_COLUMNS, .is_sorted = $2, .table = $5, .database = $6, .pattern = $7); }
    | SHOW PARTITIONS table_name opt_partition where opt_ordering
        { if ($5.expr || $6.order_by.count || $6.limit.span.source) NEEDS(SHOW_CLAUSES, @$);
          $$ = SHOW(SHOW_PARTITIONS, .table = $3, .partition = $4, .where = $5, .ordering = $6); }
    | SHOW TBLPROPERTIES table_name                 { $$ = SHOW(SHOW_PROPERTIES, .table = $3); }
    | SHOW TBLPROPERTIES table_name "(" string ")"  { $$ = SHOW(SHOW_PROPERTIES, .table = $3, .pattern = $5); }
    | SHOW CREATE TABLE table_name                  { $$ = SHOW(SHOW_CREATE_TABLE, .table = $4); }
    | SHOW CREATE database name                     { $$ = SHOW(SHOW_CREATE_DATABASE, .database = $4); }
    | SHOW FUNCTIONS                                { $$ = SHOW(SHOW_FUNCTIONS); }
    | SHOW FUNCTIONS function_pattern
        { NEEDS(SHOW_FUNCTIONS_WITHOUT_LIKE, @3); $$ = SHOW(SHOW_FUNCTIONS, .pattern = $3); }
    | SHOW FUNCTIONS LIKE function_pattern          { $$ = SHOW(SHOW_FUNCTIONS, .pattern = $4, .has_like = true); }
    | SHOW CONF string                              { $$ = SHOW(SHOW_CONF, .pattern = $3); }
    | SHOW cluster_state                            { $$ = SHOW(SHOW_NOTHING); }
    | SHOW LOCKS table_name opt_partition extended  { $$ = SHOW(SHOW_NOTHING, .table = $3); }
    | SHOW opt_formatted indexes ON name in_database
        { NEEDS(INDEXES, @3); $$ = SHOW(SHOW_NOTHING, .table = {$6, $5, @5}); }
    | describe database extended name               { $$ = SHOW(DESCRIBE_DATABASE, .detail = $3, .database = $4); }
    | describe FUNCTION extended function_pattern   { $$ = SHOW(DESCRIBE_FUNCTION, .detail = $3, .pattern = $4); }
    | describe detail table_name opt_partition opt_column_path
        { $$ = SHOW(DESCRIBE_TABLE, .detail = $2, .table = $3, .partition = $4, .column_path = $5); }
    ;

tables
    : TABLES           { $$ = AST_DETAIL_PLAIN; }
    | EXTENDED TABLES  { NEEDS(SHOW_TABLE_TYPES, @1); $$ = AST_DETAIL_EXTENDED; }
    ;

describe: DESCRIBE | DESC;
databases: DATABASES | SCHEMAS;
indexes: INDEX | INDEXES;
from_or_in: FROM | IN;
opt_formatted: %empty | FORMATTED;
opt_sorted: %empty { $$ = false; } | SORTED { NEEDS(SHOW_CLAUSES, @1); $$ = true; };
opt_ordering: %empty { NOTHING($$); } | ordering;
in_database: %empty { NOTHING($$); } | from_or_in name { $$ = $2; };

pattern: string | name { $$ = $1.written; };
function_pattern: string | routine_name { $$ = $1.text; };
like_pattern: %empty { $$ = NULL; } | LIKE pattern { $$ = $2; };
opt_pattern: like_pattern | pattern;

extended: %empty { $$ = AST_DETAIL_PLAIN; } | EXTENDED { $$ = AST_DETAIL_EXTENDED; };

detail
    : extended
    | FORMATTED  { $$ = AST_DETAIL_FORMATTED; }
    | PRETTY     { NEEDS(DESCRIBE_PRETTY, @1); $$ = AST_DETAIL_PLAIN; }
    ;

opt_column_path: %empty { NOTHING($$); } | column_path;

column_path
    : name                  { START($$, $1); }
    | column_path "." name  { APPEND($$, $3); }
    ;
