/* Answers questions about the primitives, a line each, for features/primitives.feature to hold
 * against the Python models. A question is a name, two numbers, a key and a message, the last two
 * in hex. */
#include "crypto/intermac.h"
#include "crypto/suite.h"
#include "format/text.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    unsigned choice;
    guint64 number;
    QlCipherKey key;
    QlSpan message;
} Question;

static void put_hex(const void *data, size_t size)
{
    g_autofree char *digits = g_malloc0(2 * size + 1);
    ql_hex_encode(data, size, digits);
    printf("%s", digits);
}

static QlSuiteKey suite_key(const Question *question)
{
    return (QlSuiteKey){question->key.halves[0], question->key.halves[1], question->number};
}

static void answer_tag(const Question *question)
{
    const QlSuiteKey key = suite_key(question);
    QlBlock tag;
    ql_suites[question->choice]->tag(&key, question->message, &tag);
    put_hex(&tag, sizeof tag);
}

/* The message starts with the tag. */
static void answer_inverts(const Question *question)
{
    const QlSuiteKey key = suite_key(question);
    printf("%d", ql_suites[question->choice]->inverts(
                     &key, ql_span_from(question->message, QL_BLOCK_SIZE),
                     (const QlBlock *)question->message.data));
}

static void answer_blocks(const Question *question)
{
    printf("%" G_GUINT64_FORMAT, ql_counter_blocks(question->choice, question->number));
}

static void answer_cthaifa(const Question *question)
{
    guint8 digest[QL_CTHAIFA_SIZE];
    g_autoptr(GError) error = NULL;
    if (ql_cthaifa(question->choice, question->message.data, question->message.length, digest,
                   &error))
        put_hex(digest, sizeof digest);
    else
        printf("%s", error->message);
}

/* The message's number is the key's first byte. */
static QlInterMac start_intermac(const Question *question)
{
    QlInterMac intermac = {question->choice, question->number};
    ql_intermac_start(&intermac, &question->key, question->key.halves[0].bytes[0]);
    return intermac;
}

static void answer_encrypt(const Question *question)
{
    QlInterMac intermac = start_intermac(question);
    g_autofree uint8_t *chunk = g_malloc(intermac.chunk_length + QL_CHUNK_OVERHEAD);
    QlSpan rest = question->message;
    for (bool is_last = false; !is_last;) {
        is_last = ql_intermac_encrypt(&intermac, &rest, chunk);
        put_hex(chunk, intermac.chunk_length + QL_CHUNK_OVERHEAD);
    }
    ql_intermac_forget(&intermac);
}

/* Marks the end of the message with a full stop, and a chunk that fails with an exclamation. */
static void answer_decrypt(const Question *question)
{
    QlInterMac intermac = start_intermac(question);
    g_autofree uint8_t *text = g_malloc(intermac.chunk_length + 1);
    for (size_t at = 0; at < question->message.length;
         at += intermac.chunk_length + QL_CHUNK_OVERHEAD) {
        size_t length;
        bool is_last;
        if (!ql_intermac_decrypt(&intermac, question->message.data + at, text, &length, &is_last)) {
            printf("!");
            break;
        }
        put_hex(text, length);
        printf("%s", is_last ? "." : "");
    }
    ql_intermac_forget(&intermac);
}

static const struct {
    const char *name;
    void (*answer)(const Question *question);
} subjects[] = {
    {"tag", answer_tag},         {"inverts", answer_inverts}, {"blocks", answer_blocks},
    {"cthaifa", answer_cthaifa}, {"encrypt", answer_encrypt}, {"decrypt", answer_decrypt},
};

static void answer(char *line)
{
    g_auto(GStrv) words = g_strsplit(g_strdelimit(line, "\n", '\0'), " ", 5);
    if (g_strv_length(words) != 5)
        g_error("a question has five words");
    size_t length = strlen(words[4]) / 2;
    g_autofree uint8_t *message = g_malloc(length + !length);
    Question question = {(unsigned)g_ascii_strtoull(words[1], NULL, 10),
                         g_ascii_strtoull(words[2], NULL, 10), .message = {message, length}};
    if (!ql_hex_decode(words[3], sizeof question.key, &question.key) ||
        !ql_hex_decode(words[4], length, message))
        g_error("the key or the message is not hex");
    for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++)
        if (g_str_equal(words[0], subjects[i].name))
            subjects[i].answer(&question);
    printf("\n");
}

int main(void)
{
    char *line = NULL;
    size_t size = 0;
    if (!ql_backend_name(NULL))
        g_error("this machine lacks the back end that QUICKLOG_BACKEND names");
    while (getline(&line, &size, stdin) > 0)
        answer(line);
    free(line);
    return EXIT_SUCCESS;
}
