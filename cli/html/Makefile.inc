cli_quicklog_SOURCES += \
	cli/html/axis.c \
	cli/html/axis.h \
	cli/html/file.c \
	cli/html/file.h \
	cli/html/findings.c \
	cli/html/markup.c \
	cli/html/markup.h \
	cli/html/method.c \
	cli/html/page.c \
	cli/html/page.h \
	cli/html/summary.c \
	cli/html/timeline.c \
	cli/html/tree.c

nodist_cli_quicklog_SOURCES = cli/html/style.c
EXTRA_DIST += cli/html/style.css
CLEANFILES += cli/html/style.c

cli/html/style.c: cli/html/style.css
	$(AM_V_GEN)$(MKDIR_P) $(@D) && { echo 'const char page_style[] ='; \
		sed 's/[\\"]/\\&/g; s/.*/"&\\n"/' $<; echo ';'; } >$@.new && mv $@.new $@
