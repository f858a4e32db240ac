completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = system/completion/quicklog

dist_bin_SCRIPTS = system/quicklog-audit
dist_man_MANS += system/quicklog-audit.1

# Not libdir, which can have the architecture in it.
unitdir = $(prefix)/lib/systemd/system
dist_unit_DATA = system/systemd/quicklog-audit@.timer
unit_DATA = system/systemd/quicklog-audit@.service

CLEANFILES += $(unit_DATA)
EXTRA_DIST += system/apparmor system/systemd/quicklog-audit@.service.in

system/systemd/quicklog-audit@.service: system/systemd/quicklog-audit@.service.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && sed 's|[@]bindir@|$(bindir)|' $< >$@
