/* What the threads of an audit share: the evidence, the allowance of work, and the first error. */
#ifndef QL_PROVE_WORK_H
#define QL_PROVE_WORK_H

#include "io/evidence.h"
#include "prove/keys.h"

typedef struct {
    const QlEvidence *evidence; /* NULL with the key alone */
    const char *scope;          /* of the ids of losses: the installation */
    bool is_for_one_chain;      /* the key is, so the text around that chain is not read */
    QlCredit credit;
    _Atomic guint spare_threads; /* that have no file of their own to check */
    _Atomic(GError *) error;
} QlWork;

/* Ends the audit with an error, which it takes. */
static inline void ql_work_fail(QlWork *work, GError *error)
{
    if (!atomic_compare_exchange_strong(&work->error, &(GError *){NULL}, error))
        g_error_free(error);
}

static inline bool ql_work_has_failed(const QlWork *work)
{
    return work->error != NULL;
}

#endif
