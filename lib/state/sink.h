/* Where an export's files go. */
#ifndef QL_STATE_SINK_H
#define QL_STATE_SINK_H

#include "io/reader.h"

typedef struct QlSink QlSink;
struct QlSink {
    /* Starts a file of `size` bytes. Its mtime is in nanoseconds. */
    bool (*begin)(QlSink *sink, const char *name, guint64 size, gint64 mtime, GError **error);
    bool (*write)(QlSink *sink, QlSpan bytes, GError **error);
    bool (*finish)(QlSink *sink, GError **error);
    /* Takes back all that was written, and says whether it could. */
    bool (*undo)(QlSink *sink);
    void (*free)(QlSink *sink);
};

/* Nothing is made before the first file. */
QlSink *ql_sink_new_dir(const char *path);
QlSink *ql_sink_new_tar(int fd);

static inline void ql_sink_free(QlSink *sink)
{
    sink->free(sink);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(QlSink, ql_sink_free)

#endif
