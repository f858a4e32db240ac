/* GLib's locks and counts use bare futexes and atomics, which TSan cannot see in a library that was
 * built without it. The linker's --wrap sends our calls through these, which tell it. */
#include <glib.h>
#include <pthread.h>

#ifdef __SANITIZE_THREAD__
#include <sanitizer/tsan_interface.h>
#define ACQUIRED(address) __tsan_acquire(address)
#define RELEASING(address) __tsan_release(address)
#else
#define ACQUIRED(address) (void)(address)
#define RELEASING(address) (void)(address)
#endif

void real_lock(GMutex *mutex) __asm__("__real_g_mutex_lock");
gboolean real_trylock(GMutex *mutex) __asm__("__real_g_mutex_trylock");
void real_unlock(GMutex *mutex) __asm__("__real_g_mutex_unlock");
void real_release(gpointer box,
                  GDestroyNotify clear) __asm__("__real_g_atomic_rc_box_release_full");
void visible_lock(GMutex *mutex) __asm__("__wrap_g_mutex_lock");
gboolean visible_trylock(GMutex *mutex) __asm__("__wrap_g_mutex_trylock");
void visible_unlock(GMutex *mutex) __asm__("__wrap_g_mutex_unlock");
void visible_release_full(gpointer box,
                          GDestroyNotify clear) __asm__("__wrap_g_atomic_rc_box_release_full");
void visible_release(gpointer box) __asm__("__wrap_g_atomic_rc_box_release");
void real_push(GAsyncQueue *queue, gpointer item) __asm__("__real_g_async_queue_push");
void real_push_front(GAsyncQueue *queue, gpointer item) __asm__("__real_g_async_queue_push_front");
gpointer real_try_pop(GAsyncQueue *queue) __asm__("__real_g_async_queue_try_pop");
void visible_push(GAsyncQueue *queue, gpointer item) __asm__("__wrap_g_async_queue_push");
void visible_push_front(GAsyncQueue *queue,
                        gpointer item) __asm__("__wrap_g_async_queue_push_front");
gpointer visible_pop(GAsyncQueue *queue) __asm__("__wrap_g_async_queue_pop");
gpointer visible_timeout_pop(GAsyncQueue *queue,
                             guint64 microseconds) __asm__("__wrap_g_async_queue_timeout_pop");
gpointer visible_try_pop(GAsyncQueue *queue) __asm__("__wrap_g_async_queue_try_pop");

void visible_lock(GMutex *mutex)
{
    real_lock(mutex);
    ACQUIRED(mutex);
}

gboolean visible_trylock(GMutex *mutex)
{
    gboolean locked = real_trylock(mutex);
    if (locked)
        ACQUIRED(mutex);
    return locked;
}

void visible_unlock(GMutex *mutex)
{
    RELEASING(mutex);
    real_unlock(mutex);
}

/* The last release, which frees the box, comes after all the others. */
void visible_release_full(gpointer box, GDestroyNotify clear)
{
    static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    pthread_mutex_lock(&turn);
    real_release(box, clear);
    pthread_mutex_unlock(&turn);
}

void visible_release(gpointer box)
{
    visible_release_full(box, NULL);
}

/* A push allocates the node that a pop frees, inside the queue's own lock. So each call, as a
 * whole, must come before the next. */
static pthread_mutex_t queue_turn = PTHREAD_MUTEX_INITIALIZER;

void visible_push(GAsyncQueue *queue, gpointer item)
{
    pthread_mutex_lock(&queue_turn);
    real_push(queue, item);
    pthread_mutex_unlock(&queue_turn);
}

void visible_push_front(GAsyncQueue *queue, gpointer item)
{
    pthread_mutex_lock(&queue_turn);
    real_push_front(queue, item);
    pthread_mutex_unlock(&queue_turn);
}

gpointer visible_try_pop(GAsyncQueue *queue)
{
    pthread_mutex_lock(&queue_turn);
    gpointer item = real_try_pop(queue);
    pthread_mutex_unlock(&queue_turn);
    return item;
}

gpointer visible_timeout_pop(GAsyncQueue *queue, guint64 microseconds)
{
    gint64 start = g_get_monotonic_time();
    gpointer item;
    while (!(item = visible_try_pop(queue)) &&
           (guint64)(g_get_monotonic_time() - start) < microseconds)
        g_usleep(200);
    return item;
}

gpointer visible_pop(GAsyncQueue *queue)
{
    return visible_timeout_pop(queue, G_MAXUINT64);
}
