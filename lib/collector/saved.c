/* The file is a header, its volumes and then its chains, each followed by its parts, and the
 * SHA-256 of all that. Zeros may follow. Numbers are in the host's byte order. */
#include "collector/saved.h"

#include "crypto/secret.h"
#include "format/key.h"
#include "io/file.h"

#define MAGIC "qlsend1\n"
#define MOST_BYTES ((off_t)256 << 20)

typedef struct {
    char magic[8];
    QlId installation;
    guint64 epoch, outer_volume, volumes, chains;
    QlHash outer;
    char host[256];
} Header;

typedef struct {
    guint64 parts, floor, unchecked;
} Positions;

typedef struct {
    guint64 first, last, kind, count;
    QlBlock after, sum;
    gint64 first_time, time;
} Part;

typedef struct {
    guint64 number, next, end;
} Volume;

typedef struct {
    char name[72];
    QlId id, digest;
    guint64 mode, rank, metronome, is_extended, highest, close, ending, is_present, is_silent;
    gint64 opened, last_time;
} Chain;

/* In secret memory. With no bytes, it only measures. */
typedef struct {
    uint8_t *bytes;
    size_t at, size;
} Buffer;

char *ql_saved_name(const QlSender *sender)
{
    return g_strdup_printf("%.200s.%s", sender->host->name, ql_id_text(&sender->installation).text);
}

static void put(Buffer *buffer, const void *data, size_t size)
{
    if (buffer->bytes)
        memcpy(buffer->bytes + buffer->at, data, size);
    buffer->at += size;
}

static void put_positions(Buffer *buffer, const QlPositions *arrived)
{
    put(buffer, &(Positions){arrived->parts->len, arrived->floor, arrived->unchecked},
        sizeof(Positions));
    for (guint i = 0; i < arrived->parts->len; i++) {
        const QlPart *part = ql_positions_part(arrived, i);
        put(buffer,
            &(Part){part->first, part->last, part->kind, part->count, part->after, part->sum,
                    part->first_time, part->time},
            sizeof(Part));
    }
}

static void put_chain(Buffer *buffer, const QlReceivedChain *chain)
{
    const struct QlOpening *opening = &chain->opening;
    const struct QlChainFacts *facts = &chain->facts;
    Chain saved = {"",
                   opening->id,
                   opening->digest,
                   opening->mode,
                   opening->rank,
                   opening->metronome,
                   opening->is_extended,
                   facts->highest,
                   facts->close,
                   facts->ending,
                   chain->stream->is_present,
                   chain->stream->is_silent,
                   opening->time,
                   facts->last_time};
    g_strlcpy(saved.name, chain->stream->name, sizeof saved.name);
    put(buffer, &saved, sizeof saved);
    put_positions(buffer, &chain->arrived);
}

static void put_sender(Buffer *buffer, const QlSender *sender)
{
    Header header = {.installation = sender->installation,
                     sender->epoch,
                     sender->outer->volume,
                     sender->volumes->len,
                     .outer = sender->outer->outer};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    g_strlcpy(header.host, sender->host->name, sizeof header.host);
    for (guint i = 0; i < sender->streams->len; i++)
        header.chains += ((QlReceivedStream *)sender->streams->pdata[i])->chains->len;
    put(buffer, &header, sizeof header);
    for (guint i = 0; i < sender->volumes->len; i++) {
        const QlReceivedVolume *volume = sender->volumes->pdata[i];
        put(buffer, &(Volume){volume->facts.number, volume->facts.next, volume->facts.end},
            sizeof(Volume));
        put_positions(buffer, &volume->arrived);
    }
    for (guint i = 0; i < sender->streams->len; i++) {
        const QlReceivedStream *stream = sender->streams->pdata[i];
        for (guint k = 0; k < stream->chains->len; k++)
            put_chain(buffer, ql_received_chain(stream, k));
    }
}

bool ql_saved_write(const QlSender *sender, int fd)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    Buffer buffer = {0};
    put_sender(&buffer, sender);
    size_t size = MAX(buffer.at + sizeof(QlHash), (size_t)MIN(status.st_size, MOST_BYTES));
    buffer = (Buffer){ql_secret_new(size), 0, size};
    put_sender(&buffer, sender);
    ql_sha256(buffer.bytes, buffer.at, (QlHash *)(buffer.bytes + buffer.at));
    /* A write that the disk cuts short would tear it. */
    errno = (off_t)size > status.st_size ? posix_fallocate(fd, 0, (off_t)size) : 0;
    bool written = errno == 0 && ql_file_write_at(fd, ql_span(buffer.bytes, size), 0);
    ql_secret_free(buffer.bytes);
    ql_secret_scrub();
    return written;
}

static bool take(Buffer *buffer, void *out, size_t size)
{
    if (buffer->size - buffer->at < size)
        return false;
    memcpy(out, buffer->bytes + buffer->at, size);
    buffer->at += size;
    return true;
}

static bool take_positions(Buffer *buffer, QlPositions *arrived, bool is_behind)
{
    Positions saved;
    if (!take(buffer, &saved, sizeof saved))
        return false;
    for (Part part; saved.parts > 0; saved.parts--)
        if (!take(buffer, &part, sizeof part) ||
            !ql_positions_restore(
                arrived, &(QlPart){(guint32)part.first, (guint32)part.last, (guint32)part.kind,
                                   (guint32)part.count, part.after, part.sum,
                                   .first_time = part.first_time, .time = part.time}))
            return false;
    arrived->floor = (guint32)saved.floor;
    arrived->unchecked = MAX((guint32)saved.unchecked, is_behind ? arrived->top->last + 1 : 0);
    return true;
}

static bool take_volume(Buffer *buffer, QlSender *sender, bool is_behind)
{
    Volume saved;
    if (!take(buffer, &saved, sizeof saved))
        return false;
    QlReceivedVolume *volume = ql_sender_add_volume(sender, saved.number, &(QlBlock){0});
    volume->facts.next = saved.next;
    volume->facts.end = saved.end;
    return take_positions(buffer, &volume->arrived, is_behind);
}

static bool is_time(gint64 time)
{
    return time >= 0 && time <= QL_TIME_MAX;
}

static bool take_chain(Buffer *buffer, QlSender *sender, bool is_behind)
{
    Chain saved;
    if (!take(buffer, &saved, sizeof saved) || saved.name[QL_STREAM_NAME_MAX] != '\0' ||
        !ql_stream_name_is_valid(saved.name) || saved.metronome > QL_DAY_SECONDS ||
        !is_time(saved.opened) || !is_time(saved.last_time))
        return false;
    QlReceivedStream *stream = ql_sender_stream(sender, saved.name);
    stream->is_present |= saved.is_present != 0;
    stream->is_silent = saved.is_silent != 0;
    struct QlOpening opening = {saved.mode,   saved.rank, saved.metronome, saved.is_extended,
                                saved.opened, saved.id,   saved.digest};
    QlReceivedChain *chain = ql_received_add_chain(stream, &opening, &(QlBlock){0});
    chain->facts = (struct QlChainFacts){.highest = (guint32)saved.highest,
                                         .close = (guint32)saved.close,
                                         .ending = (guint32)saved.ending,
                                         .has_original = true,
                                         .last_time = saved.last_time};
    return take_positions(buffer, &chain->arrived, is_behind);
}

static bool take_rest(Buffer *buffer, const Header *header, QlSender *sender, bool is_behind)
{
    sender->epoch = header->epoch;
    for (guint64 i = 0; i < header->volumes; i++)
        if (!take_volume(buffer, sender, is_behind))
            return false;
    for (guint64 i = 0; i < header->chains; i++)
        if (!take_chain(buffer, sender, is_behind))
            return false;
    QlHash actual;
    QlHash stored;
    ql_sha256(buffer->bytes, buffer->at, &actual);
    return take(buffer, &stored, sizeof stored) && ql_secret_equal(&actual, &stored, sizeof actual);
}

QlSender *ql_saved_read(QlSenders *senders, int fd, bool is_behind)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || status.st_size > MOST_BYTES)
        return NULL;
    Buffer buffer = {ql_secret_new((size_t)status.st_size), 0, (size_t)status.st_size};
    Header header;
    QlSender *sender = NULL;
    if (ql_file_read_at(fd, buffer.bytes, buffer.size, 0) == status.st_size &&
        take(&buffer, &header, sizeof header) &&
        memcmp(header.magic, MAGIC, sizeof header.magic) == 0 && header.host[QL_HOST_MAX] == '\0' &&
        ql_host_name_is_valid(header.host)) {
        sender = ql_sender_new(senders, header.host, &header.installation,
                               &(QlOuter){header.outer, header.outer_volume});
        if (!take_rest(&buffer, &header, sender, is_behind))
            ql_sender_remove(g_steal_pointer(&sender));
    }
    ql_secret_free(buffer.bytes);
    ql_secret_scrub();
    return sender;
}
