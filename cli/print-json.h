/* Reports for programs. Strings are made printable, so the output is always valid UTF-8. */
#ifndef QL_CLI_PRINT_JSON_H
#define QL_CLI_PRINT_JSON_H

#include "quicklog.h"

#include <json_object.h>
#include <stdbool.h>
#include <stdio.h>

/* Each name is a literal. NULL and QL_NO_TIME become null. */
void put_text(json_object *object, const char *name, const char *text);
void put_time(json_object *object, const char *name, gint64 time);
void put_count(json_object *object, const char *name, guint64 count);
void put_flag(json_object *object, const char *name, bool flag);
/* Returns the new array, which `object` owns. */
json_object *put_array(json_object *object, const char *name);
/* An array with an object for each item. They are described one at a time as it is printed, so a
 * long one takes little memory, and `items` must last until then. */
void put_each(json_object *object, const char *name, const GPtrArray *items,
              void (*describe)(json_object *object, gconstpointer item));
/* Returns the new object, which `array` owns. */
json_object *append_object(json_object *array);
void append_text(json_object *array, const char *text);

/* Prints one line, and frees the object. */
void print_json(FILE *stream, json_object *object);

#endif
