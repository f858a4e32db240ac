/* The scale of time that all of a page's timelines share. */
#ifndef QL_CLI_HTML_AXIS_H
#define QL_CLI_HTML_AXIS_H

#include "markup.h"

#define AXIS_WIDTH 1000

typedef struct {
    gint64 from, to;
    gint64 step; /* between two ticks */
} Axis;

/* Holds every proven time of the report's logs. False if there is none. */
bool axis_fit(Axis *axis, const QlReport *report);
/* From 0 to AXIS_WIDTH. */
unsigned axis_place(const Axis *axis, gint64 time);
void axis_add_labels(const Axis *axis, GString *out);
/* A line at each tick, for an <svg> that is AXIS_WIDTH wide. */
void axis_add_grid(const Axis *axis, GString *out);

#endif
