/* A sender's file on a collector. */
#ifndef QL_COLLECTOR_SAVED_H
#define QL_COLLECTOR_SAVED_H

#include "prove/stream/senders.h"

char *ql_saved_name(const QlSender *sender);
/* Overwrites all of the file. Leaves errno set when it fails. */
bool ql_saved_write(const QlSender *sender, int fd);
/* Adds the sender to the senders. NULL if the file is not whole. With `is_behind`, what follows
 * each saved position may have been checked already. */
QlSender *ql_saved_read(QlSenders *senders, int fd, bool is_behind);

#endif
