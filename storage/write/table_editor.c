#include "storage/write/table_editor.h"

#include "storage/file_tables.h"
#include "storage/formats/format.h"
#include "storage/formats/typed_csv.h"
#include "storage/layout.h"
#include "storage/ownership.h"
#include "storage/scan.h"
#include "storage/table_files.h"
#include "storage/write/row_change.h"
#include "storage/write/staged_sink.h"
#include "storage/write/table_writer.h"

typedef struct TableFile {
    DataFile data;
    OwnedPlace folder, stored;
    FileEditor *editor; // NULL until a row changes
    InputFile input;    // with the editor
    bool has_updates;
} TableFile;

struct TableEditor {
    Warehouse *warehouse;
    Arena *arena;
    const Table *table;
    CastRules rules;
    FlawFinder *flaw_finder;
    TextMap partitions;   // by name; their files are listed when a row of theirs changes
    TextMap files_by_key; // see scan_file_key
    TextMap files;        // by where they are, since partitions may share a folder
    RowSet *added;        // they wait, because adding rows may extend a file that is being edited
};

static void list_files(TableEditor *editor, const Partition *partition) {
    Arena *arena = editor->arena;
    OwnedPlace folder =
        ownership_of_rows(editor->table, partition, layout_rows(editor->warehouse, editor->table, partition));
    Space *space = folder.place.space;
    DataFileList files = warehouse_data_files(editor->warehouse, editor->table, partition);
    for (size_t i = 0; i < files.count; i++) {
        const char *place = string_format(arena, "%p %s", (void *)space, files.items[i].volume_path);
        TextMapEntry *entry = text_map_entry(arena, &editor->files, text_of(place));
        if (!entry->value)
            entry->value = MAKE(arena, TableFile, .data = files.items[i], .folder = folder,
                                .stored = {{space, files.items[i].volume_path}, folder.owner});
        text_map_put(arena, &editor->files_by_key, scan_file_key(arena, partition, i), entry->value);
    }
}

TableEditor *table_editor_open(Warehouse *warehouse, const Table *table, CastRules rules, FlawFinder *finder) {
    file_table_refuse_change(table);
    Arena *arena = arena_new(transaction_arena(warehouse), "the changed rows");
    TableEditor *editor =
        MAKE(arena, TableEditor, .warehouse = warehouse, .arena = arena, .table = table, .rules = rules,
             .flaw_finder = finder, .added = row_set_new(arena, table_fields(arena, table)));
    PartitionList partitions = warehouse_partitions_unordered(warehouse, table, (Properties){0});
    LIST_EACH (partition, partitions)
        text_map_put(arena, &editor->partitions, text_of(partition->name), partition);
    return editor;
}

static TableFile *file_to_edit(TableEditor *editor, Text key) {
    const Partition *partition = text_map_get(&editor->partitions, scan_key_partition(key));
    if (partition && !text_map_get(&editor->files_by_key, key))
        list_files(editor, partition);
    TableFile *file = text_map_get(&editor->files_by_key, key);
    if (!file)
        fail(ERROR_IO, "the files of %s changed while they were read" HINT "run the statement again",
             editor->table->name);
    if (!file->editor) {
        space_changes(file->stored.place.space); // fails now if the place is read-only
        BoundFormat declared = format_bind(editor->arena, format_require_supported(editor->table), editor->table, NULL);
        file->input = (InputFile){
            .bound = format_for_file(editor->arena, declared, &file->data), .data = file->data, .rules = editor->rules};
        const Format *format = file->input.bound.format;
        bool is_location = string_equal(file->stored.place.path, file->folder.place.path); // with no room for another
        if (!format->edit || (format->is_binary && is_location))
            fail(ERROR_UNSUPPORTED,
                 "skep cannot change the rows of %s" HINT "write the table anew with INSERT OVERWRITE",
                 file->data.path);
        file->editor = format->edit(editor->arena, &file->input);
    }
    return file;
}

static void add_row(TableEditor *editor, const Batch *batch, uint32_t row) {
    FieldList fields = editor->added->fields;
    Value *values = row_set_add(editor->added);
    for (size_t i = 0; i < fields.count; i++)
        values[i] = value_copy(editor->arena, fields.items[i].type, vector_get(&batch->columns[i], row));
}

// Returns false if the row must be added.
static bool edit_row(FileEditor *file, size_t offset, const Batch *batch, uint32_t row, RowChange change) {
    if (change == ROW_UPDATED && file->change(file, offset, batch, row))
        return true;
    file->change(file, offset, NULL, 0);
    return change == ROW_DELETED;
}

static void find_flaws(const TableEditor *editor, const Batch *batch, const Vector *changes) {
    Arena *scratch = arena_new(editor->arena, NULL);
    LIST(uint32_t) written = {0};
    for (uint32_t row = 0; row < batch->row_count; row++) {
        RowChange change = (RowChange)vector_get(changes, row).integer;
        if (change == ROW_INSERTED || change == ROW_UPDATED)
            LIST_PUSH(scratch, written, row);
    }
    Selection rows = {written.items, written.count};
    flaw_finder_keep(editor->flaw_finder, flaw_finder_examine(editor->flaw_finder, scratch, batch, &rows, ~0U));
    arena_free(scratch);
}

static void consume_batch(void *context, const Batch *batch, void *prepared) {
    (void)prepared;
    TableEditor *editor = context;
    const Vector *keys = &batch->columns[table_width(editor->table)], *offsets = keys + 1, *changes = keys + 2;
    if (editor->flaw_finder)
        find_flaws(editor, batch, changes);
    TableFile *file = NULL;
    Text file_key = {0};
    for (uint32_t row = 0; row < batch->row_count; row++) {
        RowChange change = (RowChange)vector_get(changes, row).integer;
        if (change == ROW_INSERTED)
            add_row(editor, batch, row);
        if (change == ROW_INSERTED || change == ROW_KEPT)
            continue;
        Text key = vector_get(keys, row).text;
        if (!file || !text_equal(key, file_key))
            file = file_to_edit(editor, key);
        file_key = key;
        file->has_updates |= change == ROW_UPDATED;
        if (!edit_row(file->editor, (size_t)vector_get(offsets, row).integer, batch, row, change))
            add_row(editor, batch, row);
    }
}

BatchSink table_editor_sink(TableEditor *editor) {
    return (BatchSink){.consume = consume_batch, .context = editor};
}

static void replace_file(const TableEditor *editor, const TableFile *file) {
    Space *space = file->stored.place.space;
    const char *staged = changes_stage(space_changes(space));
    file->editor->write(file->editor, staged_sink(editor->arena, editor->warehouse, space->volume, staged));
    const Format *format = file->input.bound.format;
    if (format == &typed_csv_format && file->has_updates && typed_csv_hides_values(editor->arena, &file->input)) {
        ownership_put_keeping(file->stored, staged);
        return;
    }
    if (!format->is_binary) {
        ownership_put(file->stored, staged);
        return;
    }
    // It may hold more than the table shows. As nobody's file, it goes to the trash.
    ownership_remove((OwnedPlace){.place = file->stored.place}, false);
    const char *name = string_format(editor->arena, "%s" OWN_CSV_SUFFIX, path_name(file->stored.place.path));
    ownership_put(table_files_unused(file->folder, name), staged);
}

static void write_added_rows(const TableEditor *editor) {
    TableWriter *writer =
        table_writer_open(editor->warehouse, (TableWrite){.table = editor->table,
                                                          .needs_all_columns = true,
                                                          .keeps_own_csv = !format_for_writing(editor->table)->write});
    row_set_deliver(editor->arena, editor->added, table_writer_sink(writer));
    table_writer_finish(writer);
}

void table_editor_finish(TableEditor *editor) {
    LIST_EACH (entry, editor->files.entries) {
        const TableFile *file = entry->value;
        if (file->editor)
            replace_file(editor, file);
    }
    if (editor->added->rows.count)
        write_added_rows(editor);
}
