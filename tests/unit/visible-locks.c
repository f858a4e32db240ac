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
void real_unlock(GMutex *mutex) __asm__("__real_g_mutex_unlock");
void real_release(gpointer box,
                  GDestroyNotify clear) __asm__("__real_g_atomic_rc_box_release_full");
void visible_lock(GMutex *mutex) __asm__("__wrap_g_mutex_lock");
void visible_unlock(GMutex *mutex) __asm__("__wrap_g_mutex_unlock");
void visible_release_full(gpointer box,
                          GDestroyNotify clear) __asm__("__wrap_g_atomic_rc_box_release_full");
void visible_release(gpointer box) __asm__("__wrap_g_atomic_rc_box_release");

void visible_lock(GMutex *mutex)
{
    real_lock(mutex);
    ACQUIRED(mutex);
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
