// ALTER.

%code {
#define ALTER(name, ...) MAKE(arena, AstAlter, .kind = AST_ALTER_##name, __VA_ARGS__)
};

%nterm <AstStatement *> alter_statement;
%nterm <AstAlter *> table_change view_change storage_change column_position;
%nterm <AstPartitionList> partitions new_partitions partition_filters;
%nterm <AstPartition> new_partition;
%nterm <AstSchema> new_columns;

alter_statement
    : ALTER TABLE table_name opt_partition table_change
        { $5->partition = $4; $$ = ast_alter(arena, AST_OBJECT_TABLE, $3, $5); }
    | ALTER TABLE table_name PARTITION COLUMN "(" column ")"
        { $$ = ast_alter(arena, AST_OBJECT_TABLE, $3, ALTER(PARTITION_COLUMN, .schema = ast_column(arena, $7, NULL))); }
    | ALTER TABLE table_name opt_partition RECOVER PARTITIONS
        { NEEDS(RECOVER_PARTITIONS, @5);
          $$ = STATEMENT(MSCK, .table = {.name = $3, .repairs = true, .adds_partitions = true}); }
    | ALTER VIEW table_name opt_as view_change  { $$ = ast_alter(arena, AST_OBJECT_VIEW, $3, $5); }
    | ALTER VIEW table_name opt_as query
        { $$ = STATEMENT(CREATE_VIEW, .create_view = {$3, .or_replace = true, .must_exist = true, .query = $5}); }
    | ALTER MATERIALIZED VIEW table_name REBUILD
        { $$ = ast_alter(arena, AST_OBJECT_MATERIALIZED_VIEW, $4, ALTER(REBUILD)); }
    | ALTER MATERIALIZED VIEW table_name switch REWRITE
        { $$ = ast_alter(arena, AST_OBJECT_MATERIALIZED_VIEW, $4, ALTER(NO_EFFECT)); }
    | ALTER database name SET DBPROPERTIES properties
        { $$ = STATEMENT(ALTER_DATABASE, .database = {$3, .properties = $6}); }
    | ALTER database name SET OWNER principal
        { $$ = STATEMENT(ALTER_DATABASE, .database = {$3, .owner = $6}); }
    | ALTER database name SET LOCATION string
        { NEEDS(OWNER_AND_LOCATION_CHANGES, @5); $$ = STATEMENT(ALTER_DATABASE, .database = {$3, .location = $6}); }
    | ALTER database name SET MANAGEDLOCATION string
        { NEEDS(MANAGED_KEYWORDS, @5); $$ = STATEMENT(ALTER_DATABASE, .database.name = $3); }
    ;

view_change
    : RENAME TO table_name                      { $$ = ALTER(RENAME, .other = $3); }
    | SET TBLPROPERTIES properties              { $$ = ALTER(SET_PROPERTIES, .properties = $3); }
    | UNSET TBLPROPERTIES if_exists properties  { $$ = ALTER(UNSET_PROPERTIES, .if_exists = $3, .properties = $4); }
    | ADD if_not_exists new_partitions          { $$ = ALTER(ADD_PARTITIONS, .if_not_exists = $2, .partitions = $3); }
    | DROP if_exists partition_filters ignore_protection opt_purge for_replication
        { $$ = ALTER(DROP_PARTITIONS, .if_exists = $2, .partitions = $3); }
    ;

table_change
    : view_change
    | storage_change
    | maintenance                                 { $$ = ALTER(NO_EFFECT); }
    | TOUCH partitions                            { $$ = ALTER(NO_EFFECT, .partitions = $2); }
    | CONCATENATE                                 { $$ = ALTER(NO_EFFECT, .concatenates = true); }
    | COMPACT string compaction_clauses           { $$ = ALTER(NO_EFFECT, .compacts = true); }
    | ADD COLUMNS new_columns opt_cascade         { $$ = ALTER(ADD_COLUMNS, .schema = $3, .cascades = $4); }
    | REPLACE COLUMNS new_columns opt_cascade     { $$ = ALTER(REPLACE_COLUMNS, .schema = $3, .cascades = $4); }
    | CHANGE opt_column name column_definition column_position opt_cascade
        { $$ = $5; $$->column = $3; $$->schema = $4; $$->cascades = $6; }
    | DROP COLUMN if_exists name opt_cascade
        { NEEDS(DROP_COLUMN, @2); $$ = ALTER(DROP_COLUMN, .if_exists = $3, .column = $4, .cascades = $5); }
    | ADD table_constraint
        { if (!$2->name.text) NEEDS(ADDED_CONSTRAINT_WITHOUT_NAME, @2);
          $$ = ALTER(ADD_CONSTRAINT); APPEND($$->schema.constraints, *$2); }
    | DROP CONSTRAINT name                    { $$ = ALTER(DROP_CONSTRAINT, .column = $3); }
    | RENAME TO partition                     { $$ = ALTER(RENAME_PARTITION); APPEND($$->partitions, $3); }
    | EXCHANGE partition WITH TABLE table_name
        { $$ = ALTER(EXCHANGE_PARTITION, .other = $5); APPEND($$->partitions, $2); }
    | SET OWNER principal  { NEEDS(OWNER_AND_LOCATION_CHANGES, @2); $$ = ALTER(SET_OWNER, .text = $3); }
    ;

new_columns: "(" schema ")"
    { if ($2.constraints.count) NEEDS(CONSTRAINTS_IN_NEW_COLUMNS, $2.constraints.items[0].span); $$ = $2; };

storage_change
    : SET LOCATION string
        { if (!strchr($3, ':') && $3[0] != '/') NEEDS(RELATIVE_NEW_LOCATION, @3); $$ = ALTER(SET_LOCATION, .text = $3); }
    | SET FILEFORMAT format_name
        { if ($3.input_format && !$3.serde) NEEDS(FILE_FORMAT_WITHOUT_SERDE, @3);
          $3.span = @3; $$ = ALTER(SET_FILE_FORMAT, .file_format = $3); }
    | SET SERDE string serde_properties  { $$ = ALTER(SET_SERDE, .text = $3, .properties = $4); }
    | SET SERDEPROPERTIES properties     { $$ = ALTER(SET_SERDE, .properties = $3); }
    | UNSET SERDEPROPERTIES properties
        { NEEDS(UNSET_SERDE_PROPERTIES, @1); $$ = ALTER(UNSET_SERDE_PROPERTIES, .properties = $3); }
    | buckets                            { $$ = ALTER(SET_BUCKETS, .buckets = $1); }
    | INTO count BUCKETS                 { $$ = ALTER(SET_BUCKETS, .buckets.count = $2); }
    | NOT CLUSTERED                      { $$ = ALTER(SET_BUCKETS); }
    | NOT SORTED                         { $$ = ALTER(NOT_SORTED); }
    ;

maintenance
    : ARCHIVE partitions | UNARCHIVE partitions
    | UPDATE STATISTICS SET properties | UPDATE STATISTICS FOR opt_column name SET properties opt_comment
    | UPDATE COLUMNS opt_cascade
    | skewed_by | NOT SKEWED | NOT STORED_AS_DIRECTORIES | SET SKEWED LOCATION "(" exprs ")"
    | DISABLE protection  { NEEDS(PROTECTION, @$); }
    | ENABLE protection  { UNSUPPORTED(@$, "protection, which Hive 2 removed,", "leave this statement out"); }
    ;

column_position
    : %empty      { $$ = ALTER(CHANGE_COLUMN); }
    | FIRST       { $$ = ALTER(CHANGE_COLUMN, .moves_first = true); }
    | AFTER name  { $$ = ALTER(CHANGE_COLUMN, .after = $2); }
    ;

new_partitions
    : new_partition                 { START($$, $1); }
    | new_partitions new_partition  { APPEND($$, $2); }
    ;

new_partition: partition opt_location  { $$.location = $2; };

partition_filters
    : partition_filter                        { START($$, $1); }
    | partition_filters "," partition_filter  { APPEND($$, $3); }
    ;

partitions: %empty { NOTHING($$); } | partitions partition { APPEND($$, $2); };
opt_column: %empty | COLUMN;
switch: enable | disable;
protection: OFFLINE | READONLY | NO_DROP | NO_DROP CASCADE;
ignore_protection: %empty | IGNORE PROTECTION { NEEDS(PROTECTION, @$); };

compaction_clauses: compaction_buckets compaction_wait compaction_pool compaction_properties compaction_order;
compaction_buckets: %empty | CLUSTERED INTO count BUCKETS { NEEDS(COMPACTION_CLAUSES, @$); };
compaction_wait: %empty | AND WAIT;
compaction_pool: %empty | POOL string { NEEDS(COMPACTION_CLAUSES, @$); };
compaction_order: %empty | ORDER BY sort_keys { NEEDS(COMPACTION_CLAUSES, @$); };
compaction_properties: %empty | WITH OVERWRITE TBLPROPERTIES properties;
