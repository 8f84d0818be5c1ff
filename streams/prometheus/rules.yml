# Rules for Tallymark's counters, under the default prefix. They aggregate over
# replicas and slices, but not monitors; add a slice's label to each `by` to keep slices apart.
# The limits in the alerts are starting points: set them for your model.
groups:
  - name: tallymark-recording
    rules:
      - record: job:tallymark_rows:increase1h
        expr: sum by (job, monitor) (increase(tallymark_rows_total[1h]))
      - record: job:tallymark_weight:rate1h
        expr: sum by (job, monitor) (rate(tallymark_weight_total[1h])) > 0
      - record: job:tallymark_rmse:1h
        expr: sqrt(sum by (job, monitor) (rate(tallymark_squared_error_total[1h])) / job:tallymark_weight:rate1h)
      - record: job:tallymark_mae:1h
        expr: sum by (job, monitor) (rate(tallymark_absolute_error_total[1h])) / job:tallymark_weight:rate1h
      - record: job:tallymark_bias:1h
        expr: |
          sum by (job, monitor) (
              rate(tallymark_prediction_positive_total[1h]) - rate(tallymark_prediction_negative_total[1h])
            - rate(tallymark_truth_positive_total[1h]) + rate(tallymark_truth_negative_total[1h])
          ) / job:tallymark_weight:rate1h
      - record: job:tallymark_log_loss:1h
        expr: sum by (job, monitor) (rate(tallymark_cross_entropy_total[1h])) / job:tallymark_weight:rate1h
      - record: job:tallymark_precision:1h
        expr: |
          sum by (job, monitor) (rate(tallymark_confusion_tp_total[1h]))
          / (sum by (job, monitor) (rate(tallymark_confusion_tp_total[1h]) + rate(tallymark_confusion_fp_total[1h])) > 0)
      - record: job:tallymark_recall:1h
        expr: |
          sum by (job, monitor) (rate(tallymark_confusion_tp_total[1h]))
          / (sum by (job, monitor) (rate(tallymark_confusion_tp_total[1h]) + rate(tallymark_confusion_fn_total[1h])) > 0)
      - record: job:tallymark_label_coverage:1h
        expr: |
          sum by (job, monitor) (rate(tallymark_join_settled_total{side="prediction", fate="matched"}[1h]))
          / (sum by (job, monitor) (rate(tallymark_join_settled_total{side="prediction", fate!="duplicate"}[1h])) > 0)

  - name: tallymark-alerts
    rules:
      - alert: TallymarkLabelsStopped
        expr: |
          sum by (job, monitor) (rate(tallymark_join_received_total{side="label"}[30m])) == 0
          and sum by (job, monitor) (rate(tallymark_join_received_total{side="prediction"}[30m])) > 0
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
          sum by (job, monitor, reason) (increase(tallymark_rejected_rows_total[1h]))
          > on (job, monitor) group_left () 0.01 * job:tallymark_rows:increase1h
          or sum by (job, monitor, reason) (increase(tallymark_rejected_rows_total[1h])) > 0
          unless on (job, monitor) job:tallymark_rows:increase1h
        for: 15m
        annotations:
          summary: "{{ $labels.job }} rejects over 1% of its rows as {{ $labels.reason }}."
      - alert: TallymarkJoinFull
        expr: sum by (job, monitor) (rate(tallymark_join_settled_total{fate="evicted"}[15m])) > 0
        for: 15m
        annotations:
          summary: "The label join of {{ $labels.job }} evicts events before their wait is over."
      - alert: TallymarkNoRows
        expr: min by (job, monitor) (tallymark_newest_row_age_seconds) > 900
        for: 15m
        annotations:
          summary: "{{ $labels.job }} has had no rows for half an hour."
      - alert: TallymarkWindowMostlyRejected
        expr: |
          sum by (job, monitor, window) (tallymark_window_rejected_rows)
          > sum by (job, monitor, window) (tallymark_window_rows{scope="total"})
        for: 15m
        annotations:
          summary: "{{ $labels.job }} rejects most rows of its {{ $labels.window }} window."
      - alert: TallymarkLabelCoverageFell
        expr: |
          avg by (job, monitor, window) (tallymark_window_label_coverage and tallymark_window_provisional == 0)
          < 0.5 * avg by (job, monitor, window) (tallymark_window_label_coverage offset 1d)
        for: 15m
        annotations:
          summary: "{{ $labels.job }} gets under half of yesterday's share of labels."
      - alert: TallymarkStoreDown
        expr: min by (job, monitor) (tallymark_store_up) == 0
        for: 5m
        annotations:
          summary: "{{ $labels.job }} cannot use its store."
      - alert: TallymarkStoreBehind
        expr: max by (job, monitor) (tallymark_store_held_rows) > 500000
        for: 5m
        annotations:
          summary: "A process of {{ $labels.job }} holds half of the default max_held."
      - alert: TallymarkStoreDroppedRows
        expr: max by (job, monitor) (increase(tallymark_store_dropped_rows_total[1h])) > 0
        annotations:
          summary: "{{ $labels.job }} has dropped rows that its store could not take."
