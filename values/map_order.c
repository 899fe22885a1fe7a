#include "values/map_order.h"

enum { FIRST_BUCKET_COUNT = 16, HALF_HASH_BITS = 16, MULTIPLIER = 31 };

// Keys that are neither strings nor integers keep their order.
static size_t bucket_of(MapOrder order, const Type *type, Value key, size_t bucket_count) {
    if (key.is_null || (type->kind != TYPE_STRING && !type_is_integer(type)))
        return 0;
    uint32_t hash = order != MAP_ORDER_JAVA_STRING;
    if (type_is_integer(type))
        hash = (uint32_t)key.integer;
    for (size_t i = 0; type->kind == TYPE_STRING && i < key.text.length; i++)
        hash = (uint32_t)((int64_t)hash * MULTIPLIER + (int8_t)key.text.data[i]);
    return (hash ^ hash >> HALF_HASH_BITS) % bucket_count;
}

// A counting sort, since the entries of one bucket stay in order.
static Value *sort_by_bucket(Arena *arena, MapOrder order, const Type *key_type, const Value *items, size_t count) {
    size_t bucket_count = order == MAP_ORDER_FITTED ? 1 : FIRST_BUCKET_COUNT;
    while (count / 2 > bucket_count * 3 / 4)
        bucket_count *= 2;
    size_t *starts = NEW_ARRAY(arena, size_t, bucket_count + 1);
    for (size_t i = 0; i < count; i += 2)
        starts[bucket_of(order, key_type, items[i], bucket_count) + 1] += 2;
    for (size_t i = 1; i < bucket_count; i++)
        starts[i] += starts[i - 1];
    Value *sorted = NEW_ARRAY(arena, Value, count);
    for (size_t i = 0; i < count; i += 2) {
        size_t *start = &starts[bucket_of(order, key_type, items[i], bucket_count)];
        sorted[(*start)++] = items[i];
        sorted[(*start)++] = items[i + 1];
    }
    return sorted;
}

Value map_order_apply(Arena *arena, MapOrder order, const Type *type, Value value) {
    if (order == MAP_ORDER_KEPT || value.is_null || !type_holds(type, TYPE_MAP))
        return value;
    Nested nested = value.nested;
    Value *items = NEW_ARRAY(arena, Value, nested.count);
    for (size_t i = 0; i < nested.count; i++)
        items[i] = map_order_apply(arena, order, value_item_type(type, nested, i), nested.items[i]);
    if (type->kind == TYPE_MAP)
        items = sort_by_bucket(arena, order, type->key, items, nested.count);
    return value_nested(items, nested.count);
}
