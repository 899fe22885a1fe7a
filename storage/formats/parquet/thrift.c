#include "storage/formats/parquet/thrift.h"
#include "common/min_max.h"

enum WireType {
    WIRE_STOP,
    WIRE_TRUE,
    WIRE_FALSE,
    WIRE_BYTE,
    WIRE_I16,
    WIRE_I32,
    WIRE_I64,
    WIRE_DOUBLE,
    WIRE_BINARY,
    WIRE_LIST,
    WIRE_SET,
    WIRE_MAP,
    WIRE_STRUCT,
    WIRE_UUID,
};

enum { NIBBLE_BITS = 4, NIBBLE = 15, UUID_SIZE = 16, DEEPEST = 32 };

static bool scan_value(Text *rest, unsigned type, int depth, ThriftValue *out);

static bool pass_over(Text *rest, uint64_t size) {
    if (size > rest->length)
        return false;
    *rest = text_from(*rest, (size_t)size);
    return true;
}

static bool scan_byte(Text *rest, unsigned *byte) {
    *byte = rest->length ? (uint8_t)rest->data[0] : 0;
    return pass_over(rest, 1);
}

// A boolean is in the header of its field, but in a list it has a byte.
static bool pass_over_item(Text *rest, unsigned type, int depth) {
    ThriftValue ignored;
    return scan_value(rest, type == WIRE_TRUE || type == WIRE_FALSE ? WIRE_BYTE : type, depth, &ignored);
}

static bool scan_list_header(Text *rest, unsigned *type, uint64_t *count) {
    unsigned header;
    bool has_header = scan_byte(rest, &header);
    *type = header & NIBBLE;
    *count = header >> NIBBLE_BITS;
    return has_header && (*count < NIBBLE || varint_scan(rest, count));
}

static bool pass_over_list(Text *rest, int depth) {
    unsigned type;
    uint64_t count;
    bool is_whole = scan_list_header(rest, &type, &count);
    for (uint64_t i = 0; is_whole && i < count; i++)
        is_whole = pass_over_item(rest, type, depth);
    return is_whole;
}

static bool pass_over_map(Text *rest, int depth) {
    unsigned types = 0;
    uint64_t count;
    bool is_whole = varint_scan(rest, &count) && (count == 0 || scan_byte(rest, &types));
    for (uint64_t i = 0; is_whole && i < count; i++)
        is_whole = pass_over_item(rest, types >> NIBBLE_BITS, depth) && pass_over_item(rest, types & NIBBLE, depth);
    return is_whole;
}

// `out` may be NULL.
static bool scan_fields(Text *rest, int depth, ThriftStruct *out) {
    uint64_t id = 0;
    for (unsigned header; scan_byte(rest, &header);) {
        if (header == WIRE_STOP)
            return true;
        if (header > NIBBLE)
            id += header >> NIBBLE_BITS;
        else if (varint_scan(rest, &id))
            id = (uint64_t)zigzag_decode(id);
        else
            return false;
        ThriftValue ignored;
        if (!scan_value(rest, header & NIBBLE, depth, out && id < THRIFT_FIELD_LIMIT ? &out->fields[id] : &ignored))
            return false;
    }
    return false;
}

static bool scan_nested(Text *rest, unsigned type, int depth, ThriftValue *out) {
    Text start = *rest;
    bool is_whole = depth < DEEPEST && (type == WIRE_STRUCT ? scan_fields(rest, depth + 1, NULL)
                                        : type == WIRE_MAP  ? pass_over_map(rest, depth + 1)
                                                            : pass_over_list(rest, depth + 1));
    out->bytes = text_slice(start, 0, start.length - rest->length);
    return is_whole;
}

static bool scan_value(Text *rest, unsigned type, int depth, ThriftValue *out) {
    uint64_t number;
    bool is_whole = false;
    out->type = (uint8_t)type;
    switch (type) {
    case WIRE_TRUE:
    case WIRE_FALSE: out->integer = type == WIRE_TRUE; return true;
    case WIRE_BYTE: out->integer = rest->length ? (uint8_t)rest->data[0] : 0; return pass_over(rest, 1);
    case WIRE_I16:
    case WIRE_I32:
    case WIRE_I64:
        is_whole = varint_scan(rest, &number);
        out->integer = zigzag_decode(number);
        break;
    case WIRE_DOUBLE: return pass_over(rest, sizeof(double));
    case WIRE_UUID: return pass_over(rest, UUID_SIZE);
    case WIRE_BINARY:
        is_whole = varint_scan(rest, &number);
        out->bytes = (Text){rest->data, size_clamp(number)};
        return is_whole && pass_over(rest, number);
    case WIRE_LIST:
    case WIRE_SET:
    case WIRE_MAP:
    case WIRE_STRUCT: return scan_nested(rest, type, depth, out);
    }
    return is_whole;
}

bool thrift_scan(Bytes *bytes, ThriftStruct *out) {
    *out = (ThriftStruct){.path = bytes->path};
    return scan_fields(&bytes->rest, 0, out);
}

ThriftStruct thrift_parse(const char *path, Text encoded) {
    ThriftStruct parsed;
    if (!thrift_scan(&(Bytes){encoded, path}, &parsed))
        fail_damaged(path, "its metadata is malformed");
    return parsed;
}

bool thrift_has(const ThriftStruct *parent, int id) {
    return parent->fields[id].type != WIRE_STOP;
}

int64_t thrift_integer(const ThriftStruct *parent, int id, int64_t otherwise) {
    const ThriftValue *field = &parent->fields[id];
    return field->type >= WIRE_TRUE && field->type <= WIRE_I64 ? field->integer : otherwise;
}

size_t thrift_size(const ThriftStruct *parent, int id) {
    int64_t size = thrift_integer(parent, id, -1);
    if (size < 0)
        fail_damaged(parent->path, "a number in its metadata is missing or negative");
    return (size_t)size;
}

Text thrift_text(const ThriftStruct *parent, int id) {
    return parent->fields[id].type == WIRE_BINARY ? parent->fields[id].bytes : (Text){0};
}

ThriftStruct thrift_struct(const ThriftStruct *parent, int id) {
    if (parent->fields[id].type != WIRE_STRUCT)
        return (ThriftStruct){.path = parent->path};
    return thrift_parse(parent->path, parent->fields[id].bytes);
}

ThriftList thrift_list(Arena *arena, const ThriftStruct *parent, int id) {
    ThriftList list = {0};
    Text rest = parent->fields[id].bytes;
    unsigned type;
    uint64_t count;
    if (parent->fields[id].type != WIRE_LIST || !scan_list_header(&rest, &type, &count) || type != WIRE_STRUCT)
        return list;
    for (ThriftValue item; list.count < count && scan_nested(&rest, WIRE_STRUCT, 0, &item);)
        LIST_PUSH(arena, list, item.bytes);
    return list;
}
