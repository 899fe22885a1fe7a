// CREATE, DROP and their kin.

%nterm <AstStatement *> definition_statement;
%nterm <bool> opt_temporary opt_cascade opt_or_replace opt_force;
%nterm <Properties> table_properties database_properties;
%nterm <AstName> routine_name;
%nterm <AstObjectKind> object;
%nterm <AstTableCommand> msck_action;
%nterm <AstPartition> msck_partition;

definition_statement
    : USE name  { $$ = STATEMENT(USE, .database.name = $2); }
    | CREATE database if_not_exists name opt_comment opt_location managed_location database_properties
        { $$ = STATEMENT(CREATE_DATABASE, .database = {$name, .if_not_exists = $3, .comment = $5, .location = $6,
                                                       .properties = $8}); }
    | DROP database if_exists name opt_cascade
        { $$ = STATEMENT(DROP_DATABASE, .database = {$name, .if_exists = $3, .cascades = $5}); }
    | create_table  { $$ = STATEMENT(CREATE_TABLE, .create_table = *$1); }
    | create_view   { $$ = STATEMENT(CREATE_VIEW, .create_view = *$1); }
    | DROP object if_exists table_name opt_purge for_replication
        { $$ = STATEMENT(DROP, .table = {$2, $4, .if_exists = $3}); }
    | truncate table_name opt_partition truncated_columns opt_force
        { $$ = STATEMENT(TRUNCATE, .table = {.name = $2, .partition = $3, .columns = $4, .is_forced = $5}); }
    | MSCK TABLE table_name msck_partition msck_action
        { $5.name = $3; $5.partition = $4; $$ = STATEMENT(MSCK, .table = $5); }
    | MSCK REPAIR TABLE table_name msck_partition msck_action
        { $6.name = $4; $6.partition = $5; $6.repairs = true; $$ = STATEMENT(MSCK, .table = $6); }
    | MSCK opt_repair  { UNSUPPORTED(@$, "MSCK of every table", "write MSCK REPAIR TABLE name"); $$ = NO_EFFECT(); }
    | CREATE TEMPORARY MACRO name "(" opt_columns ")" expr
        { $$ = STATEMENT(CREATE_MACRO, .routine = {$name, .is_temporary = true, .parameters = $6, .body = $expr}); }
    | DROP TEMPORARY MACRO if_exists name
        { $$ = STATEMENT(DROP_MACRO, .routine = {$name, .is_temporary = true, .if_exists = $4}); }
    | CREATE opt_temporary FUNCTION routine_name AS string opt_resources
        { $$ = STATEMENT(CREATE_FUNCTION, .routine = {$4, .is_temporary = $2, .class_name = $string}); }
    | DROP opt_temporary FUNCTION if_exists routine_name
        { $$ = STATEMENT(DROP_FUNCTION, .routine = {$5, .is_temporary = $2, .if_exists = $4}); }
    ;

database: DATABASE | SCHEMA;
managed_location: %empty | MANAGEDLOCATION string { NEEDS(MANAGED_KEYWORDS, @1); };
database_properties: %empty { NOTHING($$); } | WITH DBPROPERTIES properties { $$ = $3; };
table_properties: %empty { NOTHING($$); } | TBLPROPERTIES properties { $$ = $2; };
opt_temporary: %empty { $$ = false; } | TEMPORARY { $$ = true; };
opt_cascade: %empty { $$ = false; } | RESTRICT { $$ = false; } | CASCADE { $$ = true; };
opt_or_replace: %empty { $$ = false; } | OR REPLACE { $$ = true; };
opt_repair: %empty | REPAIR;
opt_purge: %empty | PURGE;
opt_force: %empty { $$ = false; } | FORCE { NEEDS(TRUNCATE_FORCE, @1); $$ = true; };
truncate: TRUNCATE TABLE | TRUNCATE { NEEDS(TRUNCATE_WITHOUT_TABLE, @1); };
truncated_columns: %empty { NOTHING($$); } | COLUMNS column_list { $$ = $2; };
routine_name: name | name "." name { $$ = ast_qualified_name(arena, $1, $3); };
opt_resources: %empty | USING resources;
resources: resource | resources "," resource;
resource: JAR string | FILE string | ARCHIVE string;

object
    : TABLE              { $$ = AST_OBJECT_TABLE; }
    | VIEW               { $$ = AST_OBJECT_VIEW; }
    | MATERIALIZED VIEW  { $$ = AST_OBJECT_MATERIALIZED_VIEW; }
    ;

msck_partition: %empty { NOTHING($$); } | partition { NEEDS(MSCK_OF_PARTITION, @1); };

msck_action
    : %empty           { $$ = (AstTableCommand){.adds_partitions = true}; }
    | ADD PARTITIONS   { NEEDS(MSCK_ACTIONS, @$); $$ = (AstTableCommand){.adds_partitions = true}; }
    | DROP PARTITIONS  { NEEDS(MSCK_ACTIONS, @$); $$ = (AstTableCommand){.drops_partitions = true}; }
    | SYNC PARTITIONS
        { NEEDS(MSCK_ACTIONS, @$); $$ = (AstTableCommand){.adds_partitions = true, .drops_partitions = true}; }
    ;

// Tables.

%nterm <AstCreateTable *> create_table table_head table_kind;
%nterm <AstSchema> opt_schema schema partitioned_by column_definition;
%nterm <AstColumnList> opt_columns columns untyped_columns;
%nterm <AstColumn> column untyped_column;
%nterm <AstNameList> truncated_columns skewed_by opt_skewed_by;
%nterm <AstBuckets> buckets opt_buckets;
%nterm <AstSortKeyList> sorted_by;
%nterm <AstQuery *> as_query;

create_table
    : table_head LIKE table_name row_format file_format opt_location table_properties
        { $$->like = $3; $$->row_format = $4; $$->file_format = $5; $$->location = $6; $$->properties = $7; }
    | table_head LIKE FILE name string partitioned_by row_format file_format opt_location table_properties
        {
            NEEDS(TABLE_LIKE_FILE, @3);
            $$->like_file = (AstModelFile){$name, $string, @string};
            $$->partitioned_by = $partitioned_by;
            $$->row_format = $row_format;
            $$->file_format = $file_format;
            $$->location = $opt_location;
            $$->properties = $table_properties;
        }
    | table_head opt_schema opt_comment partitioned_by opt_buckets opt_skewed_by row_format file_format opt_location
      table_properties as_query
        {
            $$->schema = $opt_schema;
            $$->comment = $opt_comment;
            $$->partitioned_by = $partitioned_by;
            $$->buckets = $opt_buckets;
            $$->skewed_by = $opt_skewed_by;
            $$->row_format = $row_format;
            $$->file_format = $file_format;
            $$->location = $opt_location;
            $$->properties = $table_properties;
            $$->query = $as_query;
            if ($$->query && $$->is_external)
                NEEDS(EXTERNAL_TABLE_AS, @1);
            if ($$->query && $$->partitioned_by.columns.count)
                NEEDS(PARTITIONED_TABLE_AS, @partitioned_by);
            if ($$->is_temporary && $$->partitioned_by.columns.count)
                NEEDS(PARTITIONED_TEMPORARY_TABLES, @partitioned_by);
        }
    ;

table_head: CREATE opt_temporary table_kind TABLE if_not_exists table_name
    { $$ = $3; $$->is_temporary = $2; $$->if_not_exists = $5; $$->name = $6; };

table_kind
    : %empty         { $$ = NEW(arena, AstCreateTable); }
    | MANAGED        { NEEDS(MANAGED_KEYWORDS, @1); $$ = MAKE(arena, AstCreateTable, .is_transactional = true); }
    | EXTERNAL       { $$ = MAKE(arena, AstCreateTable, .is_external = true); }
    | TRANSACTIONAL  { NEEDS(MANAGED_KEYWORDS, @1); $$ = MAKE(arena, AstCreateTable, .is_transactional = true); }
    ;

as_query: %empty { $$ = NULL; } | AS query { $$ = $2; };
opt_schema: %empty { NOTHING($$); } | "(" schema ")" { $$ = $2; };

schema
    : column_definition
    | table_constraint              { NOTHING($$); APPEND($$.constraints, *$1); }
    | schema "," column_definition  { APPEND($$.columns, $3.columns.items[0]);
                                      LIST_PUSH_ALL(arena, $$.constraints, $3.constraints); }
    | schema "," table_constraint   { APPEND($$.constraints, *$3); }
    ;

column_definition
    : column                                   { $$ = ast_column(arena, $1, NULL); }
    | name type column_constraint opt_comment  { $$ = ast_column(arena, (AstColumn){$1, $2, $4, @$}, $3); }
    ;

column: name type opt_comment     { $$ = (AstColumn){$1, $2, $3, @$}; };
untyped_column: name opt_comment  { $$ = (AstColumn){$1, NULL, $2, @$}; };
opt_columns: %empty { NOTHING($$); } | columns;

columns
    : column              { START($$, $1); }
    | columns "," column  { APPEND($$, $3); }
    ;

untyped_columns
    : untyped_column                      { START($$, $1); }
    | untyped_columns "," untyped_column  { APPEND($$, $3); }
    ;

partitioned_by
    : %empty                                  { NOTHING($$); }
    | PARTITIONED BY "(" schema ")"           { $$ = $4; }
    | PARTITIONED BY "(" untyped_columns ")"  { $$ = (AstSchema){.columns = $4}; }
    ;

opt_buckets: %empty { NOTHING($$); } | buckets;
buckets: CLUSTERED BY column_list sorted_by INTO count BUCKETS  { $$ = (AstBuckets){$3, $4, $6, @$}; };
sorted_by: %empty { NOTHING($$); } | SORTED BY "(" sort_keys ")" { $$ = $4; };

opt_skewed_by: %empty { NOTHING($$); } | skewed_by;
skewed_by: SKEWED BY column_list ON "(" exprs ")" skew_storage  { $$ = $3; ast_check_skew($3, $6); };
skew_storage: %empty | STORED_AS_DIRECTORIES;

// Constraints.

%nterm <AstConstraint *> column_constraint table_constraint column_rule table_rule check references;
%nterm <AstExpr *> default;
%nterm <AstConstraint> enforcement;
%nterm <AstName> constraint_name;
%nterm <bool> validation reliance;

column_constraint: constraint_name column_rule enforcement
    { NEEDS(COLUMN_CONSTRAINTS, @2); $$ = ast_constraint($1, $2, $3, @$); };

table_constraint
    : table_rule enforcement                  { $$ = ast_constraint((AstName){0}, $1, $2, @$); }
    | CONSTRAINT name table_rule enforcement  { $$ = ast_constraint($2, $3, $4, @$); }
    ;

constraint_name: %empty { NOTHING($$); } | CONSTRAINT name { $$ = $2; };

column_rule
    : NOT NULL            { $$ = MAKE(arena, AstConstraint, .kind = AST_CONSTRAINT_NOT_NULL); }
    | PRIMARY KEY         { $$ = MAKE(arena, AstConstraint, .kind = AST_CONSTRAINT_PRIMARY_KEY); }
    | UNIQUE              { $$ = MAKE(arena, AstConstraint, .kind = AST_CONSTRAINT_UNIQUE); }
    | DEFAULT default     { $$ = MAKE(arena, AstConstraint, .kind = AST_CONSTRAINT_DEFAULT, .expr = $2); }
    | check
    | references
    ;

default
    : postfix   { if ($1->is_parenthesized) NEEDS(SIGNED_DEFAULTS, @1); }
    | prefixed  { NEEDS(SIGNED_DEFAULTS, @1); }
    ;

check: CHECK expr
    {
        if (!$2->is_parenthesized)
            NEEDS(CHECK_WITHOUT_PARENTHESES, @2);
        $2->is_parenthesized = false;
        $$ = MAKE(arena, AstConstraint, .kind = AST_CONSTRAINT_CHECK, .expr = $2);
    };

table_rule
    : PRIMARY KEY column_list  { $$ = MAKE(arena, AstConstraint, .kind = AST_CONSTRAINT_PRIMARY_KEY, .columns = $3); }
    | UNIQUE column_list
        { NEEDS(UNIQUE_AND_CHECK, @1); $$ = MAKE(arena, AstConstraint, .kind = AST_CONSTRAINT_UNIQUE, .columns = $2); }
    | check                               { NEEDS(UNIQUE_AND_CHECK, @1); }
    | FOREIGN KEY column_list references  { $$ = $4; $$->columns = $3; }
    ;

references: REFERENCES table_name column_list
    { $$ = MAKE(arena, AstConstraint, .kind = AST_CONSTRAINT_FOREIGN_KEY, .parent = $2, .parent_columns = $3); };

enforcement
    : %empty                        { NOTHING($$); }
    | enabled validation reliance
        { $$ = (AstConstraint){.is_enabled = true, .is_validated = $2, .is_relied_on = $3}; }
    | disabled validation reliance
        { $$ = (AstConstraint){.is_disabled = true, .is_validated = $2, .is_relied_on = $3}; }
    ;

enable: ENABLE | ENABLED { NEEDS(ENABLED_AND_DISABLED, @1); };
disable: DISABLE | DISABLED { NEEDS(ENABLED_AND_DISABLED, @1); };
enabled: enable | ENFORCED;
disabled: disable | NOT_BEFORE_ENFORCED ENFORCED { NEEDS(UNIQUE_AND_CHECK, @$); };

validation
    : %empty      { NEEDS(UNIQUE_AND_CHECK, @0); $$ = false; }
    | NOVALIDATE  { $$ = false; }
    | VALIDATE    { $$ = true; }
    ;

reliance: %empty { $$ = false; } | NORELY { $$ = false; } | RELY { $$ = true; };

// Formats.

%nterm <AstRowFormat> row_format;
%nterm <AstFileFormat> file_format format_name;
%nterm <Text> characters fields escaped collection_items map_keys lines null_defined;
%nterm <Properties> serde_properties;

row_format
    : %empty  { NOTHING($$); }
    | ROW FORMAT SERDE string serde_properties
        { $$ = (AstRowFormat){.serde = $4, .serde_properties = $5, .span = @$}; }
    | ROW FORMAT DELIMITED collection_items map_keys lines null_defined
        { $$ = (AstRowFormat){true, {0}, {0}, $4, $5, $6, $7, .span = @$}; }
    | ROW FORMAT DELIMITED fields escaped collection_items map_keys lines null_defined
        { $$ = (AstRowFormat){true, $4, $5, $6, $7, $8, $9, .span = @$}; }
    ;

characters: STRING_LITERAL  { $$ = lexeme_string(arena, @1); };
fields: FIELDS TERMINATED BY characters  { $$ = $4; };
escaped: %empty { NOTHING($$); } | ESCAPED BY characters { $$ = $3; };
collection_items: %empty { NOTHING($$); } | COLLECTION ITEMS TERMINATED BY characters { $$ = $5; };
map_keys: %empty %prec LONGEST { NOTHING($$); } | MAP KEYS TERMINATED BY characters { $$ = $5; };
lines: %empty { NOTHING($$); } | LINES TERMINATED BY characters { $$ = $4; };
null_defined: %empty { NOTHING($$); } | NULL DEFINED AS characters { $$ = $4; };
serde_properties: %empty { NOTHING($$); } | WITH SERDEPROPERTIES properties { $$ = $3; };

file_format
    : %empty                 { NOTHING($$); }
    | STORED AS format_name  { if ($3.serde) NEEDS(SERDE_IN_STORED_AS, @3); $$ = $3; $$.span = @$; }
    | STORED BY handler serde_properties handler_format
        { $$ = (AstFileFormat){.handler = $3, .handler_properties = $4, .span = @$}; }
    ;

format_name
    : name
        { if (string_equal($1.text, "jsonfile")) NEEDS(JSON_FILE_FORMAT, @1); $$ = (AstFileFormat){.name = $1.text}; }
    | INPUTFORMAT string OUTPUTFORMAT string drivers  { $$ = (AstFileFormat){.input_format = $2, .output_format = $4}; }
    | INPUTFORMAT string OUTPUTFORMAT string SERDE string drivers
        { $$ = (AstFileFormat){.input_format = $2, .output_format = $4, .serde = $6}; }
    ;

%nterm <const char *> handler;

handler: string | name { NEEDS(STORED_BY_NAME, @1); $$ = ast_handler($1); };
drivers: %empty | INPUTDRIVER string OUTPUTDRIVER string;
handler_format: %empty | STORED AS name;

// Views.

%nterm <AstCreateView *> create_view;
%nterm <AstColumnList> view_columns;
%nterm <AstNameList> partitioned_on;

create_view
    : CREATE opt_or_replace VIEW if_not_exists table_name view_columns opt_comment partitioned_on table_properties
      AS query
        { $$ = MAKE(arena, AstCreateView, .name = $table_name, .or_replace = $2, .if_not_exists = $4, .columns = $6,
                    .comment = $7, .partitioned_on = $8, .properties = $9, .query = $query); }
    | CREATE MATERIALIZED VIEW if_not_exists table_name opt_rewrite opt_comment partitioned_on organization row_format
      file_format opt_location table_properties AS query
        { if ($partitioned_on.count) NEEDS(MATERIALIZED_VIEW_LAYOUT, @partitioned_on);
          $$ = MAKE(arena, AstCreateView, .name = $table_name, .is_materialized = true, .if_not_exists = $4,
                    .comment = $7, .partitioned_on = $8, .properties = $table_properties, .query = $query); }
    ;

view_columns: %empty { NOTHING($$); } | "(" untyped_columns ")" { $$ = $2; };
partitioned_on: %empty { NOTHING($$); } | PARTITIONED ON column_list { $$ = $3; };
opt_rewrite: %empty | switch REWRITE;

organization
    : %empty
    | CLUSTERED ON column_list                          { NEEDS(MATERIALIZED_VIEW_LAYOUT, @$); }
    | DISTRIBUTED ON column_list SORTED ON column_list  { NEEDS(MATERIALIZED_VIEW_LAYOUT, @$); }
    ;
