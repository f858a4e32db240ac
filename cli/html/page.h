/* The parts of the HTML report. Each adds one section. */
#ifndef QL_CLI_HTML_PAGE_H
#define QL_CLI_HTML_PAGE_H

#include "../args.h"
#include "markup.h"

/* How every page starts, so that an earlier one can be told from any other file. */
#define PAGE_SIGNATURE "<!DOCTYPE html>\n<!-- QuickLog audit report -->\n"

typedef struct {
    GString *out;
    const QlReport *report;
    GPtrArray *logs;     /* of QlLogResult, the worst first */
    GPtrArray *findings; /* of QlFinding, the worst first; numbered from 1 in this order */
} Page;

/* page.c. `warning` may be NULL. */
GString *page_of_report(const QlReport *report, const Args *args, const char *warning);
GString *page_of_error(const GError *error);

/* summary.c */
void page_add_verdict(const Page *page);
/* method.c */
void page_add_method(const Page *page, const Args *args, const char *warning);
/* timeline.c */
void page_add_timeline(const Page *page);
/* findings.c */
void page_add_findings(const Page *page);
void page_add_notes(const Page *page);
/* tree.c */
void page_add_tree(const Page *page);

/* Made from style.css. */
extern const char page_style[];

#endif
