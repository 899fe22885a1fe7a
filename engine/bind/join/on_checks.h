// The conditions that some versions of Hive take in WHERE, but not in a join.
#pragma once

#include "engine/bind/scope.h"

// `scope` names the columns of both inputs.
void on_check(const Binder *binder, const Plan *join, const Scope *scope);
