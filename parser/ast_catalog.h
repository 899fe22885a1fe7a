// The syntax trees of the statements that define, change and describe what is in the catalog.
// A string that was not written is NULL.
#pragma once

#include "parser/ast_write.h"

typedef enum AstConstraintKind {
    AST_CONSTRAINT_PRIMARY_KEY,
    AST_CONSTRAINT_FOREIGN_KEY,
    AST_CONSTRAINT_UNIQUE,
    AST_CONSTRAINT_NOT_NULL,
    AST_CONSTRAINT_DEFAULT,
    AST_CONSTRAINT_CHECK,
} AstConstraintKind;

typedef struct AstConstraint {
    AstConstraintKind kind;
    AstName name;        // may be absent
    AstNameList columns; // also when it was written on its column
    AstExpr *expr;       // of DEFAULT and CHECK
    AstTableName parent; // of a foreign key
    AstNameList parent_columns;
    bool is_enabled, is_disabled; // as written: neither, or one
    bool is_validated, is_relied_on;
    Span span;
} AstConstraint;

typedef LIST(AstConstraint) AstConstraintList;

typedef struct AstColumn {
    AstName name;
    const Type *type; // NULL in a view's column list, and in the PARTITIONED BY of CREATE TABLE AS
    const char *comment;
    Span span;
} AstColumn;

typedef LIST(AstColumn) AstColumnList;

// What stands between the parentheses of a table's definition.
typedef struct AstSchema {
    AstColumnList columns;
    AstConstraintList constraints;
} AstSchema;

// CLUSTERED BY (...) SORTED BY (...) INTO n BUCKETS.
typedef struct AstBuckets {
    AstNameList columns;
    AstSortKeyList sorted_by; // of names
    int64_t count;
    Span span;
} AstBuckets;

// LIKE FILE PARQUET 'path'.
typedef struct AstModelFile {
    AstName format;
    const char *path; // NULL if there is no such clause
    Span path_span;
} AstModelFile;

typedef struct AstCreateTable {
    AstTableName name;
    bool is_temporary, is_external, is_transactional, if_not_exists;
    AstSchema schema, partitioned_by;
    const char *comment, *location;
    AstBuckets buckets;
    AstNameList skewed_by;
    AstRowFormat row_format;
    AstFileFormat file_format;
    Properties properties;
    AstModelFile like_file;
    AstTableName like; // may be absent
    AstQuery *query;   // may be NULL
} AstCreateTable;

// CREATE VIEW, or ALTER VIEW ... AS.
typedef struct AstCreateView {
    AstTableName name;
    bool or_replace, must_exist, if_not_exists, is_materialized;
    AstColumnList columns;
    const char *comment;
    AstNameList partitioned_on;
    Properties properties;
    AstQuery *query;
} AstCreateView;

// CREATE, ALTER or DROP DATABASE, or USE.
typedef struct AstDatabase {
    AstName name;
    bool if_exists, if_not_exists, cascades;
    const char *comment, *location, *owner;
    Properties properties;
} AstDatabase;

// CREATE or DROP, of a macro or of a Java function.
typedef struct AstRoutine {
    AstName name; // "db.name" if qualified
    bool is_temporary, if_exists;
    AstColumnList parameters; // macro
    AstExpr *body;            // macro
    const char *class_name;   // function
} AstRoutine;

typedef enum AstObjectKind { AST_OBJECT_TABLE, AST_OBJECT_VIEW, AST_OBJECT_MATERIALIZED_VIEW } AstObjectKind;

// DROP, TRUNCATE, MSCK or ANALYZE, and what else needs no more than a table.
typedef struct AstTableCommand {
    AstObjectKind object;
    AstTableName name;
    AstPartition partition;
    AstNameList columns;
    bool if_exists, is_analyze, counts_rows, is_forced;
    bool repairs, adds_partitions, drops_partitions; // MSCK
} AstTableCommand;

typedef enum AstAlterKind {
    AST_ALTER_RENAME,             // other
    AST_ALTER_SET_PROPERTIES,     // properties
    AST_ALTER_UNSET_PROPERTIES,   // properties, with empty values; if_exists
    AST_ALTER_ADD_COLUMNS,        // schema, cascades
    AST_ALTER_REPLACE_COLUMNS,    // schema, cascades
    AST_ALTER_CHANGE_COLUMN,      // column, schema (of one column), moves_first, after, cascades
    AST_ALTER_DROP_COLUMN,        // column, if_exists, cascades
    AST_ALTER_PARTITION_COLUMN,   // schema (of one column)
    AST_ALTER_ADD_CONSTRAINT,     // schema (of one constraint)
    AST_ALTER_DROP_CONSTRAINT,    // column, which is the constraint's name
    AST_ALTER_ADD_PARTITIONS,     // partitions, if_not_exists
    AST_ALTER_DROP_PARTITIONS,    // partitions, if_exists
    AST_ALTER_RENAME_PARTITION,   // partitions (of one)
    AST_ALTER_EXCHANGE_PARTITION, // partitions (of one), other
    AST_ALTER_SET_LOCATION,       // text
    AST_ALTER_SET_FILE_FORMAT,    // file_format
    AST_ALTER_SET_SERDE,          // text (NULL to keep the SerDe), properties
    AST_ALTER_UNSET_SERDE_PROPERTIES,
    AST_ALTER_SET_BUCKETS, // buckets, with no columns for NOT CLUSTERED
    AST_ALTER_NOT_SORTED,
    AST_ALTER_SET_OWNER, // text
    AST_ALTER_REBUILD,
    AST_ALTER_NO_EFFECT, // TOUCH (partitions), CONCATENATE, COMPACT, ARCHIVE, statistics, skew, protection
} AstAlterKind;

typedef LIST(AstPartition) AstPartitionList;

// ALTER TABLE or ALTER VIEW. Each kind above lists the members that it uses.
typedef struct AstAlter {
    AstAlterKind kind;
    AstObjectKind object;
    AstTableName name;
    AstPartition partition; // the one that is altered, if not the whole table
    AstTableName other;
    AstPartitionList partitions;
    AstSchema schema;
    AstName column, after;
    bool moves_first, cascades, if_exists, if_not_exists;
    const char *text;
    Properties properties;
    AstFileFormat file_format;
    AstBuckets buckets;
    bool concatenates, compacts;
} AstAlter;

typedef enum AstShowKind {
    AST_SHOW_DATABASES,
    AST_SHOW_TABLES,
    AST_SHOW_VIEWS,
    AST_SHOW_MATERIALIZED_VIEWS,
    AST_SHOW_TABLE_EXTENDED,
    AST_SHOW_COLUMNS,
    AST_SHOW_PARTITIONS,
    AST_SHOW_PROPERTIES,
    AST_SHOW_CREATE_TABLE,
    AST_SHOW_CREATE_DATABASE,
    AST_SHOW_FUNCTIONS,
    AST_SHOW_CONF,
    AST_SHOW_NOTHING, // locks, indexes, grants, roles, transactions and compactions, of which skep has none
    AST_DESCRIBE_TABLE,
    AST_DESCRIBE_DATABASE,
    AST_DESCRIBE_FUNCTION,
} AstShowKind;

typedef enum AstDetail { AST_DETAIL_PLAIN, AST_DETAIL_EXTENDED, AST_DETAIL_FORMATTED } AstDetail;

// SHOW or DESCRIBE.
typedef struct AstShow {
    AstShowKind kind;
    AstDetail detail;
    AstName database;
    AstTableName table;
    AstPartition partition;
    const char *pattern;    // or the name of the property, the setting or the function
    const char *table_type; // SHOW TABLES WHERE
    bool has_like, is_sorted;
    AstNameList column_path; // DESCRIBE t a.b.$elem$
    AstCondition where;      // SHOW PARTITIONS
    AstOrdering ordering;    // SHOW PARTITIONS
} AstShow;
