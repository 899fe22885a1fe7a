// What a statement acts on: the database, table, column or partitions that its words name.
#pragma once

#include "engine/statements/dispatch.h"
#include "storage/catalog.h"

typedef struct QualifiedName {
    const char *database, *name;
    Span span;
} QualifiedName;

// An absent name is the current database. Fails if there is no such database.
const Database *subject_database(const StatementRun *run, AstName name);

// Fills in the current database.
QualifiedName subject_name(const StatementRun *run, AstTableName name);

// Like subject_name, for a table that is to be made: its database must exist, and its name be one that Hive allows.
QualifiedName subject_new_name(const StatementRun *run, AstTableName name);

// Fails unless this has only letters, digits and underscores. `what` is "table" or "database".
void subject_check_name(const char *name, Span span, const char *what);

// The same for a name in a statement, which some versions let have spaces and signs.
void subject_check_written_name(const StatementRun *run, const char *name, Span span, const char *what);

// Fails if there is no such table or view.
const Table *subject_table(const StatementRun *run, AstTableName name);

// Fails unless the table is the kind of object that the statement, whose first word is `verb`, says.
void subject_check_object(const Table *table, AstObjectKind object, const char *verb, Span span);

AstObjectKind subject_object_kind(const Table *table);

// The position of a column. Fails, suggesting the nearest, if there is none.
size_t subject_column(const StatementRun *run, FieldList columns, AstName name);

// The values that a PARTITION clause gives, by column. It may leave columns out, or name them with no value.
Properties subject_partition_values(const StatementRun *run, const Table *table, const AstPartition *clause);

// The one partition that a clause names, whether or not it exists. Fails unless each column has a value.
Partition subject_partition(const StatementRun *run, const Table *table, const AstPartition *clause);

// Like subject_partition, and fails if it does not exist.
Partition subject_existing_partition(const StatementRun *run, const Table *table, const AstPartition *clause);

// The partitions that a clause matches. One that gives every column a value must match.
PartitionList subject_partitions(const StatementRun *run, const Table *table, const AstPartition *clause);

// The position among the table's partition columns. Fails if it is not one of them.
size_t subject_partition_column(const StatementRun *run, const Table *table, AstName name);

const Table *subject_as_kind(const StatementRun *run, const Table *table, TableKind kind);

// The table as the version's metastore would hold it: Hive 4 makes a plain table an external one that is purged.
const Table *subject_as_listed(const StatementRun *run, const Table *table);

// An external table that asks to be purged loses its rows as a managed one does, in the versions that honour that.
const Table *subject_for_removal(const StatementRun *run, const Table *table);

// As Hive's metastore has it, such as MANAGED_TABLE.
const char *table_type(const Table *table);

// Gives a copy of a table the types that its SerDe has replaced, if the version shows those. Returns whether it does.
bool subject_take_declared_types(const StatementRun *run, Table *table);
