dist_man_MANS += \
	man/quicklog-cat.1 \
	man/quicklog-export.1 \
	man/quicklog-extract.1 \
	man/quicklog-init.1 \
	man/quicklog-key.1 \
	man/quicklog-prune.1 \
	man/quicklog-seal.1 \
	man/quicklog-status.1 \
	man/quicklog-tree.1 \
	man/quicklog-verify.1 \
	man/quicklog-watch.1 \
	man/quicklog.1
