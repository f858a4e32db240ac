#include "io/archive-padding.h"

#define ZSTD_MAGIC 0xFD2FB528U
#define LZ4_MAGIC 0x184D2204U
#define LZ4_LEGACY_MAGIC 0x184C2102U
#define SKIPPABLE_MAGIC 0x184D2A50U
/* pzstd keeps the next frame's size in one. */
#define MOST_SKIPPED 4

enum { MAGIC, SKIPPED_SIZE, ZSTD_FLAGS, ZSTD_BLOCK, LZ4_FLAGS, LZ4_BLOCK };

/* Anything else is the size of a legacy block of lz4, or lies past the archive's end. */
static void take_magic(QlPadding *padding, guint32 magic)
{
    if (magic == ZSTD_MAGIC)
        padding->expected = ZSTD_FLAGS;
    else if (magic == LZ4_MAGIC)
        padding->expected = LZ4_FLAGS;
    else if ((magic & ~0xFU) == SKIPPABLE_MAGIC)
        padding->expected = SKIPPED_SIZE;
    else if (magic != LZ4_LEGACY_MAGIC)
        padding->skip = magic;
}

static void take_zstd_flags(QlPadding *padding, guint8 flags)
{
    static const guint8 dictionary_sizes[] = {0, 1, 2, 4};
    static const guint8 length_sizes[] = {0, 2, 4, 8};
    bool is_one_segment = flags & 0x20;
    padding->skip = !is_one_segment + dictionary_sizes[flags & 3] +
                    MAX(length_sizes[flags >> 6], is_one_segment);
    padding->flags = flags;
    padding->expected = ZSTD_BLOCK;
}

/* Each of these formats has its numbers with the lowest byte first. */
static void take_field(QlPadding *padding, guint32 field)
{
    bool has_checksum = padding->flags & 0x04;
    switch (padding->expected) {
    case MAGIC:
        take_magic(padding, field);
        break;
    case SKIPPED_SIZE:
        padding->has_text |= field > MOST_SKIPPED;
        padding->skip = field;
        padding->expected = MAGIC;
        break;
    case ZSTD_FLAGS:
        take_zstd_flags(padding, (guint8)field);
        break;
    case ZSTD_BLOCK: /* bit 0 marks the last, and type 1 repeats one byte */
        padding->skip =
            ((field >> 1 & 3) == 1 ? 1 : field >> 3) + (field & 1 && has_checksum ? 4 : 0);
        padding->expected = field & 1 ? MAGIC : ZSTD_BLOCK;
        break;
    case LZ4_FLAGS: /* the text's length and a dictionary's id may follow */
        padding->flags = (guint8)field;
        padding->skip = 2 + (field & 0x08 ? 8 : 0) + (field & 0x01 ? 4 : 0);
        padding->expected = LZ4_BLOCK;
        break;
    default: /* one of no length ends the frame */
        has_checksum = field == 0 ? has_checksum : padding->flags & 0x10;
        padding->skip = (field & G_MAXINT32) + (has_checksum ? 4 : 0);
        padding->expected = field == 0 ? MAGIC : LZ4_BLOCK;
    }
}

void ql_padding_watch_frames(QlPadding *padding, QlSpan bytes)
{
    static const guint8 sizes[] = {[MAGIC] = 4,      [SKIPPED_SIZE] = 4, [ZSTD_FLAGS] = 1,
                                   [ZSTD_BLOCK] = 3, [LZ4_FLAGS] = 1,    [LZ4_BLOCK] = 4};
    for (size_t at = 0; at < bytes.length;) {
        size_t skipped = MIN(padding->skip, bytes.length - at);
        padding->skip -= skipped;
        at += skipped;
        if (at == bytes.length)
            break;
        padding->field |= (guint32)bytes.data[at++] << 8 * padding->held++;
        if (padding->held < sizes[padding->expected])
            continue;
        take_field(padding, padding->field);
        padding->field = padding->held = 0;
    }
}

#define GZIP_MAGIC 0x1F8B08U
#define GZIP_FIXED_REST 6
enum { EXTRA = 0x04, NAME = 0x08, COMMENT = 0x10 };
/* Only inflating shows where a further member starts, so the start of one is sought everywhere.
 * Packed bytes that look like it by chance do not go on with this much text and a line end. */
#define LEAST_TEXT 20

static void take_header_byte(QlPadding *padding, guint8 byte)
{
    bool is_text = g_ascii_isprint(byte) || byte == '\n';
    padding->run = is_text ? padding->run + 1 : 0;
    padding->has_line_end = is_text && (padding->has_line_end || byte == '\n');
    padding->has_text |= padding->has_line_end && padding->run >= LEAST_TEXT;
    if (!(padding->flags & EXTRA)) {
        padding->flags &= byte ? 0xFF : padding->flags - 1;
        return;
    }
    if (padding->held < 2)
        padding->rest |= (guint32)byte << 8 * padding->held++;
    else
        padding->rest--;
    if (padding->held == 2 && padding->rest == 0)
        padding->flags &= (guint8)~EXTRA;
}

void ql_padding_watch_gzip(QlPadding *padding, QlSpan bytes)
{
    for (size_t at = 0; at < bytes.length; at++) {
        guint8 byte = bytes.data[at];
        padding->field = padding->field << 8 | byte;
        if (padding->skip > 0)
            padding->skip--;
        else if (padding->flags)
            take_header_byte(padding, byte);
        else if (padding->field >> 8 == GZIP_MAGIC)
            *padding = (QlPadding){.skip = GZIP_FIXED_REST,
                                   .flags = byte & (EXTRA | NAME | COMMENT),
                                   .has_text = padding->has_text};
    }
}
