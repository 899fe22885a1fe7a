// LOAD DATA puts files in a table's folder without reading their rows. It copies LOCAL and mapped files, and moves
// others. Only where it names no partition does it read them, to find that of each row.
#include "common/word_set.h"
#include "engine/statements/transfer.h"
#include "engine/statements/write.h"
#include "engine/statements/write_warnings.h"
#include "storage/formats/format.h"
#include "storage/scan.h"
#include "storage/transactional.h"
#include "storage/write/table_writer.h"

static PathList source_files(const StatementRun *run, const AstTransfer *load) {
    if (!load->path[0])
        fail_at(load->path_span, ERROR_INVALID, "the path to load is empty");
    PathList matches = paths_match(run->environment->warehouse, load->path, load->is_local);
    PathList files = {0};
    LIST_EACH (match, matches)
        if (!path_is_hidden(path_name(match->text)) || (match->entry.kind == ENTRY_FOLDER && matches.count == 1))
            transfer_add_files(run, *match, &files);
    if (matches.count == 1 && matches.items[0].entry.kind == ENTRY_FOLDER)
        LIST_EACH (file, files)
            if (!string_equal(path_parent(run->arena, file->text), matches.items[0].text))
                behaviour_require(&run->environment->behaviours, BEHAVIOUR_LOAD_OF_NESTED_FOLDERS, load->path_span);
    if (files.count == 0)
        fail_at(load->path_span, ERROR_IO, "no file matches %s" HINT "%s", load->path,
                matches.count    ? "files whose names start with a dot or an underscore are not data"
                : load->is_local ? "a relative path starts from the working folder"
                                 : "for a file of this machine, write LOAD DATA LOCAL, or use --map PREFIX=DIR");
    return files;
}

// Side by side in one folder, the files of a base and of the deltas that it covers would all count.
static void refuse_transactions(Arena *arena, const AstTransfer *load, PathList files) {
    LIST_EACH (file, files) {
        const char *folder = path_parent(arena, file->text);
        if (transactional_is_folder_name(path_name(folder)) &&
            !(string_equal(folder, path_parent(arena, files.items[0].text)) &&
              string_equal(folder, path_parent(arena, LIST_LAST(files).text))))
            fail_at(load->path_span, ERROR_UNSUPPORTED,
                    "%s is a folder of a transactional table, whose files cannot be loaded together" HINT
                    "give the table's folder as a LOCATION, or to skep load",
                    folder);
    }
}

static void check_format(Arena *arena, const AstTransfer *load, const Table *table, DataFileList files) {
    const Format *format = format_require_supported(table);
    LIST_EACH (file, files) {
        if (!format->is_binary || file->is_own_csv || file->size == 0)
            continue;
        if (!format->schema)
            fail_at(load->path_span, ERROR_UNSUPPORTED,
                    "%s cannot be loaded into %s, which is stored as %s" DETAIL
                    "Hive would take only a real %s file, and skep reads none" HINT
                    "load text into a text table, then INSERT ... SELECT from it",
                    file->path, table->name, format_of(table).name, format_of(table).name);
        Arena *scratch = arena_new(arena, NULL);
        format->schema(scratch, *file);
        arena_free(scratch);
    }
}

typedef struct Insertion {
    Arena *arena; // for one chunk
    size_t width;
    BatchSink sink;
} Insertion;

static bool insert_chunk(void *context, ScanChunk *chunk, size_t row_count) {
    const Insertion *insertion = context;
    Batch batch = {NEW_ARRAY(insertion->arena, Vector, insertion->width), insertion->width, row_count};
    for (size_t i = 0; i < insertion->width; i++)
        batch.columns[i] = scan_chunk_column(chunk, insertion->arena, i, NULL);
    batch_deliver(insertion->arena, &batch, insertion->sink);
    arena_reset(insertion->arena);
    return true;
}

// The files hold the partition columns after the others. As in Hive, they stay where they are.
static void insert_files(const StatementRun *run, const Table *table, DataFileList files, bool overwrites) {
    const Environment *environment = run->environment;
    Table flat = *table;
    flat.columns = table_fields(run->arena, table);
    flat.partition_columns = (FieldList){0};
    ScanRequest request = {.table = &flat,
                           .files = files,
                           .rules = {.behaviours = &environment->behaviours, .zone = environment->local_zone},
                           .batch_size = DEFAULT_BATCH_SIZE,
                           .morsel_size = SIZE_MAX,
                           .zone = environment->zone,
                           .reporter = environment->reporter};
    LIST_PUSH(run->arena, request.partitions, partition_of(run->arena, &flat, (StringList){0}));
    for (size_t i = 0; i < flat.columns.count; i++)
        LIST_PUSH(run->arena, request.columns, i);
    Scan *scan = scan_open(run->arena, environment->warehouse, request);
    TableWriter *writer =
        table_writer_open(environment->warehouse, (TableWrite){.table = table, .overwrites = overwrites});
    Insertion insertion = {arena_new(run->arena, "loading files"), flat.columns.count, table_writer_sink(writer)};
    for (size_t morsel = 0; morsel < scan_morsel_count(scan); morsel++)
        scan_read_morsel(scan, morsel, run->arena, insert_chunk, &insertion);
    scan_finish(scan);
    table_writer_finish(writer);
}

const Partition *load_partition(const StatementRun *run, const Table *table, const AstTransfer *load) {
    if (table->view_text)
        fail_at(load->table.span, ERROR_INVALID, "%s is a view, so it cannot be written", table->name);
    if (table->storage.bucket_count && environment_flag(run->environment, "hive.strict.checks.bucketing") &&
        !word_is(environment_setting(run->environment, "hive.mapred.mode"), "nonstrict"))
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_LOAD_INTO_BUCKETS, load->table.span);
    if (table->partition_columns.count == 0 || load->partition.values.count > 0) {
        Partition partition = subject_partition(run, table, &load->partition);
        return arena_copy(run->arena, &partition, sizeof partition);
    }
    behaviour_require(&run->environment->behaviours, BEHAVIOUR_LOAD_WITHOUT_PARTITION, load->table.span);
    if (load->is_overwrite)
        behaviour_require(&run->environment->behaviours, BEHAVIOUR_OVERWRITE_WITHOUT_PARTITION, load->table.span);
    return NULL;
}

void load_run(const StatementRun *run, const AstTransfer *load) {
    Warehouse *warehouse = run->environment->warehouse;
    const Table *table = transfer_table(run, load);
    const Partition *partition = load_partition(run, table, load);
    PathList sources = source_files(run, load);
    refuse_transactions(run->arena, load, sources);
    DataFileList files = transfer_data_files(run, sources);
    check_format(run->arena, load, table, files);
    old_rows_forget(run, table);
    if (!partition) {
        insert_files(run, table, files, load->is_overwrite);
        return;
    }
    // The rows of a temporary table end with the connection, so moving a file there would lose it.
    for (size_t i = 0; i < sources.count; i++)
        if (!load->is_local && !table->is_temporary && !paths_is_mapped(warehouse, sources.items[i]))
            files.items[i] = paths_take(warehouse, sources.items[i]);
    table_writer_load(warehouse, table, partition, files, load->is_overwrite);
}
