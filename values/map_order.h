// Where Hive copies a map into a Java HashMap, that lists the entries by their keys' hash codes.
#pragma once

#include "values/value.h"

typedef enum MapOrder {
    MAP_ORDER_KEPT,
    MAP_ORDER_HADOOP_TEXT, // strings are held as Hadoop's Text
    MAP_ORDER_FITTED,      // the same, in a table that was made for as many entries as the map has
    MAP_ORDER_JAVA_STRING, // as Java's String, which has another hash code
} MapOrder;

// The value, with every map in it in that order.
Value map_order_apply(Arena *arena, MapOrder order, const Type *type, Value value);
