#ifndef QL_WRITER_SETTINGS_H
#define QL_WRITER_SETTINGS_H

#include "format/scheme.h"
#include "state/ledgerkey.h"

#define QL_SETTINGS (QL_SET_SIGN_DELAY + 1)

struct QlSettings {
    gint64 value[QL_SETTINGS];

    /* What follows from the values. */
    QlScheme scheme;
    size_t suffix_size;
    GTimeSpan sign_delay;
};

/* choices.c */

/* Works out what follows from the values. */
void ql_settings_derive(QlSettings *settings);
/* As ql_settings_check(), and also against the kind of installation. */
bool ql_settings_check_for(const QlSettings *settings, QlAuditor auditor, GError **error);

#endif
