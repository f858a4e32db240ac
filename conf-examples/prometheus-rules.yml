# Alerts on what `quicklog watch --metrics` writes. Add one `absent` rule for each watch that you run.
groups:
  - name: quicklog
    rules:
      - alert: QuickLogTampered
        expr: quicklog_status == 1
        labels: {severity: critical}
        annotations: {summary: "The logs of {{ $labels.watch }} were changed"}
      - alert: QuickLogIncomplete
        expr: quicklog_status == 3
        labels: {severity: warning}
        annotations: {summary: "Part of the logs of {{ $labels.watch }} cannot be proven"}
      - alert: QuickLogNotAudited
        expr: time() - quicklog_success_timestamp_seconds > 900
        labels: {severity: critical}
        annotations: {summary: "The watch {{ $labels.watch }} has stopped, or gets no export"}
      - alert: QuickLogNotRescanned
        expr: time() - quicklog_rescan_timestamp_seconds > 2 * quicklog_rescan_period_seconds
        labels: {severity: warning}
        annotations: {summary: "The old lines of {{ $labels.watch }} are not being checked"}
      - alert: QuickLogWatchAbsent
        expr: absent(quicklog_status{watch="web1"})
        for: 15m
        labels: {severity: critical}
        annotations: {summary: "The watch web1 has no metrics"}
