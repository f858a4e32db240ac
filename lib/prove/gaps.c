#include "prove/gaps.h"

static void add_gap(QlId *checksum, guint64 after, guint64 before)
{
    guint64 sides[] = {GUINT64_TO_LE(after), GUINT64_TO_LE(before)};
    ql_checksum_add(checksum, ql_span(sides, sizeof sides));
}

void ql_gaps_prove(QlGaps *gaps, guint64 first, guint64 last)
{
    if (first > gaps->reached + 1)
        add_gap(&gaps->checksum, gaps->reached, first);
    gaps->reached = MAX(gaps->reached, last);
}

QlId ql_gaps_unended(const QlGaps *gaps)
{
    QlId checksum = gaps->checksum;
    add_gap(&checksum, gaps->reached, 0);
    return checksum;
}
