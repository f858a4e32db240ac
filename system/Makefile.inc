completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = system/completion/quicklog
