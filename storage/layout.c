#include "storage/layout.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/string_list.h"
#include "common/word_set.h"
#include "storage/catalog.h"
#include "storage/file_tables.h"
#include "storage/files/records.h"
#include "storage/formats/evolution.h"

// Where Hadoop would look for a relative path.
#define WORKING_FOLDER "user/hive"

enum { DELETE_CHARACTER = 0x7F, HEX_BASE = 16 };

static void add_escaped(Buffer *out, const char *name, const char *also_escaped) {
    size_t plain = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_-");
    buffer_add(out, (Text){name, plain});
    for (name += plain; *name; name++) {
        unsigned char c = (unsigned char)*name;
        if (c < ' ' || c == DELETE_CHARACTER || strchr("\"#%'*/:=?\\{[]^", c) || strchr(also_escaped, c))
            buffer_format(out, "%%%02X", c);
        else
            buffer_add_char(out, *name);
    }
}

// With no dot and no leading underscore, a name is neither "..", a database, a loose file nor one of skep's own.
static const char *folder_for_name(Arena *arena, const char *name, const char *suffix) {
    if (!name[0])
        fail(ERROR_INVALID, "the name of a table or database cannot be empty");
    Buffer folder = {.arena = arena};
    if (name[0] == '_') {
        buffer_add_string(&folder, "%5F");
        name++;
    }
    add_escaped(&folder, name, ".");
    buffer_add_string(&folder, suffix);
    return buffer_string(&folder);
}

const char *layout_database(Arena *arena, const char *database) {
    return string_equal(database, DEFAULT_DATABASE) ? "" : folder_for_name(arena, database, DATABASE_SUFFIX);
}

const char *layout_table(Arena *arena, const char *database, const char *name) {
    return path_join(arena, layout_database(arena, database), folder_for_name(arena, name, ""));
}

const char *layout_partition_level(Arena *arena, const char *column, const char *value) {
    Buffer level = {.arena = arena};
    add_escaped(&level, column, "");
    buffer_add_char(&level, '=');
    add_escaped(&level, value, "");
    return buffer_string(&level);
}

const char *layout_unescape(Arena *arena, Text name) {
    char *plain = arena_alloc(arena, name.length + 1), *end = plain;
    for (size_t i = 0; i < name.length; i++) {
        const char *c = name.data + i;
        if (*c == '%' && i + 2 < name.length && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2])) {
            *end++ = (char)strtol((char[]){c[1], c[2], '\0'}, NULL, HEX_BASE);
            i += 2;
        } else {
            *end++ = *c;
        }
    }
    *end = '\0';
    return plain;
}

bool layout_is_metadata(const char *path) {
    const char *name = path_name(path);
    return string_equal(name, CHECKSUMS_FILE) ||
           (!path_within(path, PRIVATE_ROOT) &&
            string_list_has(WORDS(DATABASE_FILE, TABLE_FILE_NAME, PARTITION_FILE, DROPPED_FILE, GUEST_FILE), name));
}

bool layout_is_private(Place place) {
    return !place.space->mapped && path_within(place.path, PRIVATE_ROOT);
}

Place layout_home(Warehouse *warehouse, const Table *table) {
    file_table_refuse_change(table); // the folder of that name is another table's, which the file hides
    return (Place){table->is_temporary ? transaction_temporary(warehouse) : transaction_tables(warehouse),
                   layout_table(transaction_arena(warehouse), table->database, table->name)};
}

const char *layout_normalise(Arena *arena, const char *path) {
    size_t scheme_length = strcspn(path, ":/");
    const char *scheme = "hdfs";
    if (scheme_length && strncmp(path + scheme_length, ":/", 2) == 0) {
        scheme = string_lower(arena, (Text){path, scheme_length});
        path += scheme_length + 1;
    } else if (path[0] != '/') {
        return path_normalise(arena, path_join(arena, WORKING_FOLDER, path));
    } else {
        return path_normalise(arena, path);
    }
    // The host of these is a machine, and all machines are one here. That of any other scheme is a bucket.
    if (word_set_has("hdfs webhdfs viewfs maprfs file pfile", text_of(scheme)))
        return path_normalise(arena, path[1] == '/' ? path + 2 + strcspn(path + 2, "/") : path);
    if (string_equal(scheme, "s3a") || string_equal(scheme, "s3n"))
        scheme = "s3";
    return path_join(arena, string_format(arena, "@%s", scheme), path_normalise(arena, path));
}

const char *layout_normalise_local(Arena *arena, const char *path) {
    if (strncmp(path, "file:/", strlen("file:/")) == 0)
        return layout_normalise(arena, path);
    if (strncmp(path + strcspn(path, ":/"), "://", strlen("://")) == 0)
        fail(ERROR_INVALID, "%s is not a local path" HINT "leave out LOCAL, or name a file of this machine", path);
    if (string_equal(path, "~") || text_starts_with(text_of(path), TEXT("~/")))
        fail(ERROR_INVALID, "only a shell takes the ~ of %s for the home folder" HINT "write ${env:HOME}%s", path,
             path + 1);
    char working_folder[PATH_MAX] = "";
    if (path[0] != '/' && !getcwd(working_folder, sizeof working_folder))
        fail(ERROR_IO, "cannot find the working folder: %s", strerror(errno));
    return path_normalise(arena, path_join(arena, working_folder, path));
}

Place layout_resolve(Warehouse *warehouse, const char *path) {
    Arena *arena = transaction_arena(warehouse);
    const char *normal = layout_normalise(arena, path);
    const Property *best = NULL;
    const char *shortest_rest = NULL;
    LIST_EACH (mapping, warehouse->options.mapped) {
        const char *rest = path_within(normal, layout_normalise(arena, mapping->key));
        if (rest && (!best || rest >= shortest_rest)) {
            best = mapping;
            shortest_rest = rest;
        }
    }
    if (best) {
        Volume *volume = disk_volume(arena, best->value);
        volume->refuses_links = warehouse->is_confined;
        if (volume->refuses_links)
            volume_refuse_links(volume, shortest_rest);
        return (Place){MAKE(arena, Space, .volume = volume, .mapped = best->key), shortest_rest};
    }
    Place place = {transaction_tables(warehouse), path_join(arena, PRIVATE_ROOT, normal)};
    volume_refuse_links(place.space->volume, place.path);
    return place;
}

PartitionDefinition layout_read_partition(Volume *volume, const char *folder) {
    const char *path = path_join(volume->arena, folder, PARTITION_FILE);
    if (!volume_has(volume, path))
        return (PartitionDefinition){0};
    return definition_read_partition(volume->arena, volume_read(volume, path), volume_describe(volume, path));
}

static void settle_loose_columns(FieldList own, FieldList of_table) {
    for (size_t i = 0; i < own.count && i < of_table.count; i++) {
        const Type *wanted = of_table.items[i].type;
        if (type_is_nested(wanted) || !partition_evolution_converts(own.items[i].type, wanted))
            own.items[i].type = wanted;
    }
}

PartitionDefinition layout_partition(Warehouse *warehouse, const Table *table, const Partition *partition) {
    if (!partition->name[0] || table->kind == TABLE_FILE)
        return (PartitionDefinition){0};
    Place folder = place_child(layout_home(warehouse, table), partition->name);
    PartitionDefinition definition = layout_read_partition(folder.space->volume, folder.path);
    if (definition.has_loose_columns)
        settle_loose_columns(definition.columns, table->columns);
    return definition;
}

static const char *location_of(Arena *arena, const Table *table, const Partition *partition,
                               PartitionDefinition definition) {
    if (definition.has_location)
        return definition.location;
    return table->location ? path_join(arena, table->location, partition->name) : NULL;
}

const char *layout_location(Warehouse *warehouse, const Table *table, const Partition *partition) {
    return location_of(transaction_arena(warehouse), table, partition, layout_partition(warehouse, table, partition));
}

// Names alone make no difference.
static bool is_read_by_own_columns(const Table *table, PartitionDefinition definition) {
    bool differs = definition.columns.count != table->columns.count;
    for (size_t i = 0; !differs && i < table->columns.count; i++)
        differs = !type_equal(definition.columns.items[i].type, table->columns.items[i].type);
    Table stored = *table;
    stored.storage = definition.storage ? *definition.storage : table->storage;
    const Evolution *evolution = format_evolution(&stored);
    return differs && !(evolution && evolution->ignores_partition_columns);
}

StoredRows layout_stored_rows(Warehouse *warehouse, const Table *table, const Partition *partition) {
    PartitionDefinition definition = layout_partition(warehouse, table, partition);
    const char *location = location_of(transaction_arena(warehouse), table, partition, definition);
    Place folder =
        location ? layout_resolve(warehouse, location) : place_child(layout_home(warehouse, table), partition->name);
    bool has_own_columns = definition.columns.count && is_read_by_own_columns(table, definition);
    return (StoredRows){folder, definition.storage, has_own_columns ? definition.columns : (FieldList){0}};
}
