// The statements that change a table's rows.

%nterm <AstStatement *> write_statement;
%nterm <AstInsert> insert inserts_after_from;
%nterm <AstInsertTarget *> insert_into insert_overwrite insert_after_from;
%nterm <bool> opt_local opt_overwrite opt_external;

write_statement
    : insert       { $$ = STATEMENT(INSERT, .insert = $1); }
    | with insert  { $$ = STATEMENT(INSERT, .insert = ast_insert_with(arena, $1, $2)); }
    | merge        { $$ = STATEMENT(MERGE, .merge = *$1); }
    | with merge   { NEEDS(WITH_BEFORE_MERGE, @1); $2->with = $1; $$ = STATEMENT(MERGE, .merge = *$2); }
    | UPDATE changed_table SET assignments where  { $$ = STATEMENT(UPDATE, .update = {$2, $4, $5}); }
    | DELETE FROM changed_table where             { $$ = STATEMENT(DELETE, .update = {$3, .where = $4}); }
    | LOAD DATA opt_local INPATH string opt_overwrite INTO TABLE table_name opt_partition load_format
        { $$ = STATEMENT(LOAD, .transfer = {$string, @string, $table_name, $opt_partition, .is_local = $opt_local,
                                            .is_overwrite = $opt_overwrite}); }
    | EXPORT TABLE table_name opt_partition TO string for_replication
        { $$ = STATEMENT(EXPORT, .transfer = {$string, @string, $table_name, .partition = $opt_partition}); }
    | IMPORT FROM string opt_location
        { $$ = STATEMENT(IMPORT, .transfer = {$string, @string, .location = $opt_location}); }
    | IMPORT opt_external TABLE table_name opt_partition FROM string opt_location
        { $$ = STATEMENT(IMPORT, .transfer = {$string, @string, $table_name, $opt_partition,
                                              .is_external = $opt_external, .location = $opt_location}); }
    ;

opt_local: %empty { $$ = false; } | LOCAL { $$ = true; };
opt_overwrite: %empty { $$ = false; } | OVERWRITE { $$ = true; };
opt_external: %empty { $$ = false; } | EXTERNAL { $$ = true; };
for_replication: %empty | FOR REPLICATION "(" string ")" | FOR METADATA REPLICATION "(" string ")";

load_format
    : %empty
    | INPUTFORMAT string SERDE string
        { UNSUPPORTED(@$, "LOAD DATA with a format", "load into a table of that format, then INSERT"); }
    ;

insert
    : insert_overwrite query_body         { $$ = ast_insert(arena, (AstInsert){0}, $1, $2); }
    | insert_into query_body              { $$ = ast_insert(arena, (AstInsert){0}, $1, $2); }
    | insert_into column_list query_body  { $1->columns = $2; $$ = ast_insert(arena, (AstInsert){0}, $1, $3); }
    | from inserts_after_from             { $$ = ast_insert_from($2, $1); }
    ;

inserts_after_from
    : insert_after_from select_after_from                     { $$ = ast_insert(arena, (AstInsert){0}, $1, $2); }
    | inserts_after_from insert_after_from select_after_from  { $$ = ast_insert(arena, $1, $2, $3); }
    ;

from_with_selects
    : from select_after_from further_select | from inserts_after_from bare_select
    | from_with_selects further_select
    ;

further_select: bare_select | insert_after_from select_after_from;
bare_select: select_list lateral_views select_clauses opt_ordering;

insert_after_from: insert_overwrite | insert_into opt_column_list { $$->columns = $2; };

insert_into: INSERT INTO opt_table table_name opt_partition
    { $$ = MAKE(arena, AstInsertTarget, .table = $4, .partition = $5, .span = @$); };

insert_overwrite
    : INSERT OVERWRITE TABLE table_name opt_partition if_not_exists
        { $$ = MAKE(arena, AstInsertTarget, .is_overwrite = true, .table = $4, .partition = $5, .if_not_exists = $6,
                    .span = @$); }
    | INSERT OVERWRITE opt_local DIRECTORY string row_format file_format
        { $$ = MAKE(arena, AstInsertTarget, .is_overwrite = true, .is_local = $3, .directory = $5, .row_format = $6,
                    .file_format = $7, .span = @$); }
    ;

// Partitions.

%nterm <AstPartition> partition opt_partition partition_values partition_filter partition_tests;
%nterm <AstPartitionValue> partition_value partition_test;

opt_partition: %empty { NOTHING($$); } | partition;
partition: PARTITION "(" partition_values ")"        { $$ = $3; $$.span = @$; };
partition_filter: PARTITION "(" partition_tests ")"  { $$ = $3; $$.span = @$; };

partition_values
    : partition_value                       { NOTHING($$); APPEND($$.values, $1); }
    | partition_values "," partition_value  { APPEND($$.values, $3); }
    ;

partition_tests
    : partition_test                      { NOTHING($$); APPEND($$.values, $1); }
    | partition_tests "," partition_test  { APPEND($$.values, $3); }
    ;

partition_value
    : name               { $$ = ast_partition_value($1, "=", NULL, @$); }
    | name "=" constant  { $$ = ast_partition_value($1, "=", $3, @$); }
    ;

partition_test
    : name equal_sign constant  { $$ = ast_partition_value($1, $2, $3, @$); }
    | name order_sign constant  { $$ = ast_partition_value($1, $2, $3, @$); }
    | name LIKE text            { NEEDS(DROP_PARTITIONS_LIKE, @2); $$ = ast_partition_value($1, "like", $3, @$); }
    ;

// UPDATE and MERGE.

%nterm <AstTableRef *> changed_table merge_target;
%nterm <AstAssignmentList> assignments;
%nterm <AstAssignment> assignment;
%nterm <AstMerge *> merge;
%nterm <AstMergeClauseList> merge_clauses;
%nterm <AstMergeClause> merge_clause;
%nterm <AstExpr *> merge_condition;

changed_table: table_name           { $$ = ast_named_table(arena, $1, NULL, (AstName){0}, @$); };
merge_target: table_name opt_alias  { $$ = ast_named_table(arena, $1, NULL, $2, @$); };

assignments
    : assignment                  { START($$, $1); }
    | assignments "," assignment  { APPEND($$, $3); }
    ;

assignment: name "=" expr
    { if (ast_is_looser_than_sum($3)) NEEDS(LOOSE_ASSIGNMENTS, @3); $$ = (AstAssignment){$1, $3, @$}; };

merge: MERGE INTO merge_target USING joinable ON expr merge_clauses
    { $$ = MAKE(arena, AstMerge, .target = $3, .source = $5, .on = {$7, span_join(@6, @7)}, .clauses = $8); };

merge_clauses
    : merge_clause                { START($$, $1); }
    | merge_clauses merge_clause  { APPEND($$, $2); }
    ;

merge_clause
    : WHEN MATCHED merge_condition THEN UPDATE SET assignments
        { $$ = (AstMergeClause){AST_MERGE_UPDATE, $3, .assignments = $7, .span = @$}; }
    | WHEN MATCHED merge_condition THEN DELETE
        { $$ = (AstMergeClause){AST_MERGE_DELETE, $3, .span = @$}; }
    | WHEN NOT MATCHED merge_condition THEN INSERT opt_column_list VALUES "(" exprs ")"
        { if ($7.count) NEEDS(MERGE_INSERT_COLUMNS, @7);
          $$ = (AstMergeClause){AST_MERGE_INSERT, $4, .columns = $7, .values = $exprs, .span = @$}; }
    ;

merge_condition: %empty { $$ = NULL; } | AND expr { $$ = $2; };
