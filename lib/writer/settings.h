#ifndef QL_WRITER_SETTINGS_H
#define QL_WRITER_SETTINGS_H

#include "format/text.h"

#define QL_SETTINGS (QL_SET_MESSAGE_SIZE + 1)

struct QlSettings {
    gint64 value[QL_SETTINGS];
};

#endif
