# Rules for Tallymark's counters, under the default prefix. They aggregate over
# replicas and slices; add a slice's label to each `by` to keep slices apart.
# The limits in the alerts are starting points: set them for your model.
groups:
  - name: tallymark-recording
    rules:
      - record: job:tallymark_rows:increase1h
        expr: sum by (job) (increase(tallymark_rows_total[1h]))
      - record: job:tallymark_weight:rate1h
        expr: sum by (job) (rate(tallymark_weight_total[1h])) > 0
      - record: job:tallymark_rmse:1h
        expr: sqrt(sum by (job) (rate(tallymark_squared_error_total[1h])) / job:tallymark_weight:rate1h)
      - record: job:tallymark_mae:1h
        expr: sum by (job) (rate(tallymark_absolute_error_total[1h])) / job:tallymark_weight:rate1h
      - record: job:tallymark_bias:1h
        expr: |
          sum by (job) (
              rate(tallymark_prediction_positive_total[1h]) - rate(tallymark_prediction_negative_total[1h])
            - rate(tallymark_truth_positive_total[1h]) + rate(tallymark_truth_negative_total[1h])
          ) / job:tallymark_weight:rate1h
      - record: job:tallymark_log_loss:1h
        expr: sum by (job) (rate(tallymark_cross_entropy_total[1h])) / job:tallymark_weight:rate1h
      - record: job:tallymark_precision:1h
        expr: |
          sum by (job) (rate(tallymark_confusion_tp_total[1h]))
          / (sum by (job) (rate(tallymark_confusion_tp_total[1h]) + rate(tallymark_confusion_fp_total[1h])) > 0)
      - record: job:tallymark_recall:1h
        expr: |
          sum by (job) (rate(tallymark_confusion_tp_total[1h]))
          / (sum by (job) (rate(tallymark_confusion_tp_total[1h]) + rate(tallymark_confusion_fn_total[1h])) > 0)
      - record: job:tallymark_label_coverage:1h
        expr: |
          sum by (job) (rate(tallymark_join_settled_total{side="prediction", fate="matched"}[1h]))
          / (sum by (job) (rate(tallymark_join_settled_total{side="prediction", fate!="duplicate"}[1h])) > 0)

  - name: tallymark-alerts
    rules:
      - alert: TallymarkLabelsStopped
        expr: |
          sum by (job) (rate(tallymark_join_received_total{side="label"}[30m])) == 0
          and sum by (job) (rate(tallymark_join_received_total{side="prediction"}[30m])) > 0
        for: 15m
        annotations:
          summary: "{{ $labels.job }} makes predictions, but gets no labels."
      - alert: TallymarkRmseRose
        expr: job:tallymark_rmse:1h > 1.25 * job:tallymark_rmse:1h offset 1d and job:tallymark_rows:increase1h >= 100
        for: 15m
        annotations:
          summary: "The RMSE of {{ $labels.job }} is over a quarter above yesterday's."
      - alert: TallymarkLogLossRose
        expr: job:tallymark_log_loss:1h > 1.25 * job:tallymark_log_loss:1h offset 1d and job:tallymark_rows:increase1h >= 100
        for: 15m
        annotations:
          summary: "The log loss of {{ $labels.job }} is over a quarter above yesterday's."
      - alert: TallymarkRowsRejected
        expr: |
          sum by (job, reason) (increase(tallymark_rejected_rows_total[1h]))
          > on (job) group_left () 0.01 * job:tallymark_rows:increase1h
          or sum by (job, reason) (increase(tallymark_rejected_rows_total[1h])) > 0
          unless on (job) job:tallymark_rows:increase1h
        for: 15m
        annotations:
          summary: "{{ $labels.job }} rejects over 1% of its rows as {{ $labels.reason }}."
      - alert: TallymarkJoinFull
        expr: sum by (job) (rate(tallymark_join_settled_total{fate="evicted"}[15m])) > 0
        for: 15m
        annotations:
          summary: "The label join of {{ $labels.job }} evicts events before their wait is over."
