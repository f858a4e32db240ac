AC_PREREQ([2.71])
AC_INIT([QuickLog], [0.1.0], [], [quicklog])
AC_CONFIG_SRCDIR([include/quicklog.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([build-aux/m4])
AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_SYS_LARGEFILE
LT_INIT([disable-static])

PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR
PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.74])
PKG_CHECK_MODULES([OPENSSL], [libcrypto >= 3.0])
PKG_CHECK_MODULES([SODIUM], [libsodium >= 1.0.18])
PKG_CHECK_MODULES([ZLIB], [zlib])
PKG_CHECK_MODULES([ARCHIVE], [libarchive >= 3.4])
PKG_CHECK_MODULES([ICU], [icu-uc])
PKG_CHECK_MODULES([JSONC], [json-c >= 0.15])

AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])

AC_ARG_WITH([syslog-ng],
    [AS_HELP_STRING([--with-syslog-ng],
        [build the syslog-ng module @<:@default: if its headers are found@:>@])],
    [], [with_syslog_ng=check])
AC_ARG_WITH([syslog-ng-module-dir],
    [AS_HELP_STRING([--with-syslog-ng-module-dir=DIR],
        [where to install the module @<:@default: syslog-ng's own directory@:>@])],
    [syslogngmoduledir=$withval])

AC_CHECK_PROGS([BISON], [bison])
AC_CHECK_PROGS([PYTHON], [python3])
module_missing=
AS_IF([test "$with_syslog_ng" = no], [module_missing="--without-syslog-ng was given"],
    [test -z "$BISON" || test -z "$PYTHON"], [module_missing="its grammar needs bison and python3"],
    [dnl syslog-ng's headers include those of the other three, but its .pc file does not say so.
    PKG_CHECK_MODULES([SYSLOG_NG], [syslog-ng >= 3.38 ivykis libcap libpcre2-8], [],
        [module_missing="no headers for syslog-ng 3.38 or later, ivykis, libcap and PCRE2"])])

AS_IF([test -z "$module_missing"], [
    PKG_CHECK_VAR([SYSLOG_NG_TOOLS], [syslog-ng], [toolsdir])
    AS_IF([test -z "$syslogngmoduledir"],
        [syslogngmoduledir=$($PKG_CONFIG --variable=moduledir syslog-ng)])
    syslog_ng_version=$($PKG_CONFIG --modversion syslog-ng)
    AC_SUBST([SYSLOG_NG_SERIES],
        [$(echo "$syslog_ng_version" | awk -F. '{ print $[]1 * 100 + $[]2 }')])
    dnl Our warnings are not meant for syslog-ng's headers.
    SYSLOG_NG_CFLAGS=$(echo " $SYSLOG_NG_CFLAGS" | sed 's/ -I/ -isystem /g')
    module_summary="for $syslog_ng_version, into $syslogngmoduledir"
], [test "$with_syslog_ng" = yes], [
    AC_MSG_ERROR([cannot build the syslog-ng module: $module_missing])
], [
    module_summary="skipped ($module_missing)"
])
AC_SUBST([syslogngmoduledir])
AM_CONDITIONAL([WITH_SYSLOG_NG], [test -z "$module_missing"])

AC_ARG_WITH([rsyslog-source],
    [AS_HELP_STRING([--with-rsyslog-source=DIR],
        [build the rsyslog modules, with the headers in this source tree of the daemon])],
    [], [with_rsyslog_source=no])
AC_ARG_WITH([rsyslog-module-dir],
    [AS_HELP_STRING([--with-rsyslog-module-dir=DIR],
        [where to install them @<:@default: LIBDIR/rsyslog@:>@])],
    [rsyslogmoduledir=$withval], [rsyslogmoduledir='${libdir}/rsyslog'])

AS_IF([test "$with_rsyslog_source" = no], [
    rsyslog_summary="skipped (--with-rsyslog-source was not given)"
], [test -f "$with_rsyslog_source/runtime/cryprov.h"], [
    PKG_CHECK_MODULES([RSYSLOG], [libestr libfastjson])
    rsyslog_source=$(cd "$with_rsyslog_source" && pwd)
    for dir in "$rsyslog_source" "$rsyslog_source/runtime" "$rsyslog_source/grammar"; do
        RSYSLOG_CFLAGS="$RSYSLOG_CFLAGS -isystem $dir"
    done
    rsyslog_summary="for $rsyslog_source, into $rsyslogmoduledir"
], [
    AC_MSG_ERROR([$with_rsyslog_source is not rsyslog's source: it has no runtime/cryprov.h])
])
AC_SUBST([rsyslogmoduledir])
AM_CONDITIONAL([WITH_RSYSLOG], [test "$with_rsyslog_source" != no])

AC_CONFIG_FILES([Makefile quicklog.pc])
AC_OUTPUT
AC_MSG_NOTICE([syslog-ng module: $module_summary])
AC_MSG_NOTICE([rsyslog modules: $rsyslog_summary])
