# Alert rules for Prometheus. Name this file under `rule_files`; docs/monitoring.md has the set-up.
groups:
  - name: sadvise
    rules:
      - alert: SadviseServiceDown
        expr: time() - sadvise_service_timestamp_seconds > 120 or absent(sadvise_service_timestamp_seconds)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The sadvise service writes no metrics. Jobs run as submitted.
          description: On the controller, run `systemctl status sadvise`.

      - alert: SadviseServiceFault
        expr: sadvise_service_faults > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The sadvise service has a fault: {{ $labels.subject }}"
          description: "`journalctl -u sadvise` has the details, and `sadvise doctor` the remedy."

      - alert: SadviseServiceSlow
        expr: >
          sum by (instance) (rate(sadvise_service_requests_total{outcome="unanswered"}[15m]))
          / sum by (instance) (rate(sadvise_service_requests_total[15m])) > 0.05
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over 5 % of submissions get no answer from sadvise in time, and go in unchanged.

      - alert: SadviseJobFiguresStale
        expr: time() - sadvise_status_timestamp_seconds > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "`sadvise status` has not renewed the metrics of running jobs. Check its cron job."

      - alert: SadviseIdleGpus
        expr: sadvise_job_gpu_idle_seconds > 3600 and on (instance) time() - sadvise_status_timestamp_seconds < 600
        labels: {severity: info}
        annotations:
          summary: "Job {{ $labels.jobid }} of {{ $labels.user }} has not used its GPUs for {{ $value | humanizeDuration }}."
