// Hive 2.3 copies a map into a Java HashMap.
#pragma once

#include "engine/functions/function.h"
#include "values/map_order.h"

// The call's result, with every map in it in that order if the call's version does this.
static inline Value map_order_of_copy(const Call *call, Arena *arena, Value result) {
    bool reorders = type_holds(call->type, TYPE_MAP) && call_behaves(call, BEHAVIOUR_COPIED_MAPS_ARE_HASHED);
    return map_order_apply(arena, reorders ? MAP_ORDER_HADOOP_TEXT : MAP_ORDER_KEPT, call->type, result);
}
