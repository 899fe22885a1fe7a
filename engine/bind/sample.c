#include "engine/bind/sample.h"

#include "engine/bind/calcite.h"
#include "engine/bind/expr/expr.h"
#include "engine/bind/expr/typed.h"

enum { WHOLE_PERCENT = 100 };

static ExprList bucket_keys(Binder *binder, const AstSample *sample, const Table *table, const Scope *scope) {
    ExprContext context = {.binder = binder, .clause = "TABLESAMPLE", .scope = scope};
    ExprList keys = bind_exprs(&context, sample->on);
    if (keys.count)
        return keys;
    LIST_EACH (name, table->storage.bucket_columns) {
        AstExpr column = {.kind = AST_EXPR_NAME, .span = sample->span, .name = {.text = *name, .span = sample->span}};
        LIST_PUSH(binder->arena, keys, bind_expr(&context, &column));
    }
    if (keys.count == 0)
        fail_at(sample->span, ERROR_INVALID, "%s has no buckets" HINT "add ON and a column, or ON rand()", table->name);
    return keys;
}

// Hive's bucket is (hash(keys) & 0x7fffffff) % buckets.
static const Expr *is_in_bucket(Binder *binder, const AstSample *sample, ExprList keys) {
    Span span = sample->span;
    if (sample->bucket < 1 || sample->bucket > sample->bucket_count)
        fail_at(span, ERROR_INVALID, "there is no bucket %lld out of %lld", (long long)sample->bucket,
                (long long)sample->bucket_count);
    bool is_murmur = behaves_at(&binder->environment->behaviours, BEHAVIOUR_BUCKETS_ARE_MURMUR, span);
    const Expr *hash = typed_call(binder, span, is_murmur ? "murmur_hash" : "hash", keys);
    const Expr *positive =
        typed_call(binder, span, "&", EXPRS(hash, typed_integer(binder, span, &type_int, INT32_MAX)));
    const Expr *bucket =
        typed_call(binder, span, "%", EXPRS(positive, typed_integer(binder, span, &type_bigint, sample->bucket_count)));
    return typed_call(binder, span, "=", EXPRS(bucket, typed_integer(binder, span, &type_bigint, sample->bucket - 1)));
}

static void warn_of_whole_table(const Binder *binder, const AstSample *sample) {
    warn_at(binder->environment->reporter, sample->span, "sample-is-whole-table",
            "this sample gives every row" DETAIL
            "Hive takes at least so much, in whole blocks, and a table here is one block" HINT
            "for one row in a hundred, write TABLESAMPLE (BUCKET 1 OUT OF 100 ON rand())");
}

Relation bind_sample(Binder *binder, const AstSample *sample, const Table *table, Relation rows) {
    calcite_hinder(binder, BEHAVIOUR_CALCITE_WITH_ANY_FORM);
    switch (sample->kind) {
    case AST_SAMPLE_BUCKET:
        rows.plan = plan_filter(binder->arena, rows.plan,
                                EXPRS(is_in_bucket(binder, sample, bucket_keys(binder, sample, table, rows.scope))));
        break;
    case AST_SAMPLE_ROWS: {
        Plan *limit = plan_new(binder->arena, PLAN_LIMIT, sample->span, rows.plan);
        limit->limit.count = sample->amount < (double)PTRDIFF_MAX ? (size_t)sample->amount : NO_LIMIT;
        rows.plan = limit;
        break;
    }
    case AST_SAMPLE_PERCENT:
        if (sample->amount > WHOLE_PERCENT)
            fail_at(sample->span, ERROR_INVALID, "a sample cannot be more than 100 percent");
        if (sample->amount < WHOLE_PERCENT)
            warn_of_whole_table(binder, sample);
        break;
    case AST_SAMPLE_BYTES: warn_of_whole_table(binder, sample); break;
    }
    return rows;
}
