#include "storage/formats/orc/protobuf.h"
#include "common/min_max.h"

enum { WIRE_VARINT, WIRE_FIXED64, WIRE_BYTES, WIRE_FIXED32 = 5, WIRE_TYPE_BITS = 3 };

typedef struct WireField {
    uint64_t field, number;
    Text text; // NULL for a number
} WireField;

static WireField take_field(Bytes *bytes) {
    uint64_t key = bytes_take_varint(bytes);
    WireField taken = {.field = key >> WIRE_TYPE_BITS};
    switch (key % (1 << WIRE_TYPE_BITS)) {
    case WIRE_VARINT: taken.number = bytes_take_varint(bytes); break;
    case WIRE_FIXED64: taken.number = load_le64(bytes_take(bytes, sizeof(uint64_t)).data); break;
    case WIRE_FIXED32: taken.number = load_le32(bytes_take(bytes, sizeof(uint32_t)).data); break;
    case WIRE_BYTES: taken.text = bytes_take(bytes, size_clamp(bytes_take_varint(bytes))); break;
    default: taken.field = 0;
    }
    if (taken.field == 0)
        fail_damaged(bytes->path, "its metadata is malformed");
    return taken;
}

Message message_parse(const char *path, Text encoded) {
    Message message = {.encoded = {encoded, path}};
    for (Bytes bytes = message.encoded; bytes.rest.length > 0;) {
        WireField taken = take_field(&bytes);
        if (taken.field >= MESSAGE_FIELD_LIMIT)
            continue;
        message.present |= 1U << taken.field;
        message.numbers[taken.field] = taken.number;
        message.texts[taken.field] = taken.text;
    }
    return message;
}

EncodedList message_texts(Arena *arena, const Message *message, int field) {
    EncodedList texts = {0};
    for (Bytes bytes = message->encoded; bytes.rest.length > 0;) {
        WireField taken = take_field(&bytes);
        if (taken.field == (uint64_t)field && taken.text.data)
            LIST_PUSH(arena, texts, taken.text);
    }
    return texts;
}

VarintList message_numbers(Arena *arena, const Message *message, int field) {
    VarintList numbers = {0};
    for (Bytes bytes = message->encoded; bytes.rest.length > 0;) {
        WireField taken = take_field(&bytes);
        if (taken.field != (uint64_t)field)
            continue;
        if (!taken.text.data)
            LIST_PUSH(arena, numbers, taken.number);
        for (Bytes packed = {taken.text, bytes.path}; packed.rest.length > 0;)
            LIST_PUSH(arena, numbers, bytes_take_varint(&packed));
    }
    return numbers;
}
