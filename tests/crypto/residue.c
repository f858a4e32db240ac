#include "residue.h"

#include "checks.h"
#include "crypto/residue.h"
#include "reference.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>

#define STACK_SIZE ((size_t)1 << 21)
#define SEARCHED_SIZE ((size_t)1 << 18)
#define SIGNAL_STACK_SIZE ((size_t)1 << 16)
#define MOST_SECRETS 4096
#define UNINSTRUMENTED __attribute__((noinline, no_sanitize("address", "thread")))

typedef struct {
    void (*action)(void);
    uint8_t *signal_stack;
    const uint8_t *deepest_live;
} Probe;

static void ignore_signal(int number)
{
    (void)number;
}

static UNINSTRUMENTED void clear_registers(void)
{
#ifdef QL_HAVE_RESIDUE
    ql_registers_clear();
#endif
}

/* Keeps the action's frames out of reach of the calls that follow, which would overwrite them. */
static UNINSTRUMENTED void run_deep(Probe *probe)
{
    volatile uint8_t gap[32768];

    gap[0] = 0;
    probe->action();
    (void)gap[0];
}

/* To deliver a signal, the kernel saves every register on the signal stack. */
static UNINSTRUMENTED void *run_then_save_registers(void *data)
{
    Probe *probe = data;
    stack_t ours = {.ss_sp = probe->signal_stack, .ss_size = SIGNAL_STACK_SIZE};
    stack_t before;

    REQUIRE(sigaltstack(&ours, &before) == 0, "sigaltstack");
    probe->deepest_live = __builtin_frame_address(0);
    run_deep(probe);
    REQUIRE(raise(SIGUSR1) == 0 && sigaltstack(&before, NULL) == 0, "raise");
    return NULL;
}

static void run_on_stack(Probe *probe, uint8_t *stack)
{
    struct sigaction action = {.sa_handler = ignore_signal, .sa_flags = SA_ONSTACK};
    pthread_attr_t attributes;
    pthread_t thread;

    /* A new thread inherits registers in which the test has handled the same secrets. */
    clear_registers();
    REQUIRE(sigaction(SIGUSR1, &action, NULL) == 0 && pthread_attr_init(&attributes) == 0 &&
                pthread_attr_setstack(&attributes, stack, STACK_SIZE) == 0 &&
                pthread_create(&thread, &attributes, run_then_save_registers, probe) == 0 &&
                pthread_join(thread, NULL) == 0,
            "cannot run a thread");
    pthread_attr_destroy(&attributes);
}

static int compare_halves(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(uint64_t));
}

static UNINSTRUMENTED size_t count_halves(const uint8_t *memory, size_t size,
                                          const uint64_t *sorted, size_t count)
{
    size_t found = 0;

    for (size_t at = 0; at + sizeof(uint64_t) <= size; at++) {
        uint64_t half = 0;
        for (size_t i = 0; i < sizeof half; i++)
            ((uint8_t *)&half)[i] = memory[at + i];
        found += half != 0 && bsearch(&half, sorted, count, sizeof half, compare_halves);
    }
    return found;
}

size_t residue_count(void (*action)(void), const QlBlock *secrets, size_t count)
{
    const size_t size = STACK_SIZE + SIGNAL_STACK_SIZE;
    uint8_t *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    uint64_t *halves = malloc(2 * count * sizeof *halves);

    REQUIRE(memory != MAP_FAILED && halves, "out of memory");
    Probe probe = {.action = action, .signal_stack = memory + STACK_SIZE};
    run_on_stack(&probe, memory);

    memcpy(halves, secrets, count * sizeof *secrets);
    qsort(halves, 2 * count, sizeof *halves, compare_halves);
    size_t found =
        count_halves(probe.signal_stack, SIGNAL_STACK_SIZE, halves, 2 * count) +
        count_halves(probe.deepest_live - SEARCHED_SIZE, SEARCHED_SIZE, halves, 2 * count);
    free(halves);
    munmap(memory, size);
    return found;
}

const QlBlock residue_litter = {{0x9d, 0x41, 0xe7, 0x2c, 0x58, 0xb3, 0x06, 0xfa, 0x73, 0xc8, 0x1f,
                                 0x64, 0xae, 0x35, 0xd2, 0x8b}};

UNINSTRUMENTED void residue_litter_stack(void)
{
    volatile uint8_t frame[12000];

    for (size_t i = 0; i < sizeof frame; i++)
        frame[i] = residue_litter.bytes[i % QL_BLOCK_SIZE];
}

void residue_litter_registers(void)
{
#if defined(QL_HAVE_X86)
    __asm__ volatile("movups %0, %%xmm15" : : "m"(residue_litter) : "xmm15");
    if (__builtin_cpu_supports("avx"))
        __asm__ volatile("vbroadcastf128 %0, %%ymm14" : : "m"(residue_litter) : "xmm14");
    if (__builtin_cpu_supports("avx512vl"))
        __asm__ volatile(".irp n,13,16,23,31\nvbroadcasti32x4 %0, %%zmm\\n\n.endr"
                         :
                         : "m"(residue_litter)
                         : "xmm13");
#elif defined(__aarch64__)
    __asm__ volatile("ldr q31, %0" : : "Q"(residue_litter) : "v31");
#else
    residue_litter_stack();
#endif
}

void residue_check_search(void)
{
    REQUIRE(residue_count(residue_litter_stack, &residue_litter, 1) > 0,
            "the stack is not searched");
    REQUIRE(residue_count(residue_litter_registers, &residue_litter, 1) > 0,
            "the registers are not searched");
}

/* Static, so that the test itself puts nothing on the stack that is searched. */
static struct {
    const QlBackend *backend;
    QlBlock state, next, tag;
    uint8_t entry[QL_XMAC_MAX + 100];
    size_t length;
    QlBlock secrets[MOST_SECRETS];
    size_t witnessed;
} trial;

/* Of a long entry, keeps the first secrets and the last. */
static void remember(const QlBlock *secret)
{
    const size_t half = MOST_SECRETS / 2;

    trial.secrets[trial.witnessed < half ? trial.witnessed : half + trial.witnessed % half] =
        *secret;
    trial.witnessed++;
}

static void seal(void)
{
    trial.backend->seal(&trial.state, trial.entry, trial.length, &trial.next, &trial.tag);
}

static UNINSTRUMENTED void leave_key_on_stack(void)
{
    QlBlock frame[64]; /* its start is too deep for a sanitizer's calls to overwrite */

    trial.backend->derive(&trial.state, QL_USE_DATA, frame);
}

static size_t residue_after(void (*action)(void), size_t length)
{
    fill_noise(&trial.state, sizeof trial.state);
    fill_noise(trial.entry, length);
    trial.length = length;
    trial.witnessed = 0;

    QlBlock state = trial.state;
    reference_witness = remember;
    QlBlock tag = reference_seal(&state, trial.entry, length);
    reference_witness = NULL;
    /* The next state is an old key once another thread seals, and whole tags give the aggregate. */
    remember(&state);
    remember(&tag);
    return residue_count(action, trial.secrets,
                         trial.witnessed < MOST_SECRETS ? trial.witnessed : MOST_SECRETS);
}

void check_no_residue(const QlBackend *backend)
{
    static const size_t lengths[] = {0,   1,   15,  16,  28,  29,  43,
                                     100, 150, 200, 250, 256, 600, sizeof trial.entry};

    residue_check_search();
    trial.backend = backend;
    REQUIRE(residue_after(leave_key_on_stack, 256) > 0, "the search misses keys that are there");
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        size_t found = residue_after(seal, lengths[i]);
        REQUIRE(found == 0, "sealing %zu bytes left %zu traces of a key", lengths[i], found);
    }
}
