/* The names that differ between syslog-ng versions. SYSLOG_NG_SERIES is 338 for 3.38. */
#ifndef QUICKLOG_COMPAT_H
#define QUICKLOG_COMPAT_H

#if SYSLOG_NG_SERIES < 401
#define main_loop_worker_get_thread_index main_loop_worker_get_thread_id
#define stats_cluster_logpipe_key_legacy_set stats_cluster_logpipe_key_set
#endif

/* Before these flags existed, local messages were always numbered, and no others. */
#if SYSLOG_NG_SERIES < 406
#define QL_NUMBERS_LOCAL(flags) TRUE
#define QL_NUMBERS_ALL(flags) FALSE
#else
#define QL_NUMBERS_LOCAL(flags) (((flags)&LWO_SEQNUM) != 0)
#define QL_NUMBERS_ALL(flags) (((flags)&LWO_SEQNUM_ALL) != 0)
#endif

#endif
