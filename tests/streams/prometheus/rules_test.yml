# For promtool test rules.
rule_files: [../../../streams/prometheus/rules.yml]
evaluation_interval: 5m
tests:
  - name: replicas are pooled, not averaged
    interval: 1m
    input_series:
      - {series: 'tallymark_weight_total{job="price", instance="a"}', values: 0+180x120}
      - {series: 'tallymark_weight_total{job="price", instance="b"}', values: 0+60x120}
      - {series: 'tallymark_squared_error_total{job="price", instance="a"}', values: 0+180x120}
      - {series: 'tallymark_squared_error_total{job="price", instance="b"}', values: 0+780x120}
      - {series: 'tallymark_absolute_error_total{job="price", instance="a"}', values: 0+360x120}
      - {series: 'tallymark_prediction_positive_total{job="price", instance="a"}', values: 0+600x120}
      - {series: 'tallymark_prediction_negative_total{job="price", instance="a"}', values: 0+60x120}
      - {series: 'tallymark_truth_positive_total{job="price", instance="a"}', values: 0+900x120}
      - {series: 'tallymark_truth_negative_total{job="price", instance="a"}', values: 0+240x120}
      - {series: 'tallymark_weight_total{job="clicks"}', values: 0+480x120}
      - {series: 'tallymark_cross_entropy_total{job="clicks"}', values: 0+120x120}
      - {series: 'tallymark_confusion_tp_total{job="clicks"}', values: 0+60x120}
      - {series: 'tallymark_confusion_fp_total{job="clicks"}', values: 0+60x120}
      - {series: 'tallymark_confusion_fn_total{job="clicks"}', values: 0+180x120}
      - {series: 'tallymark_join_settled_total{job="clicks", side="prediction", fate="matched"}', values: 0+180x120}
      - {series: 'tallymark_join_settled_total{job="clicks", side="prediction", fate="expired"}', values: 0+60x120}
      - {series: 'tallymark_join_settled_total{job="clicks", side="prediction", fate="duplicate"}', values: 0+60x120}
      - {series: 'tallymark_weight_total{job="idle"}', values: 7x120}
      - {series: 'tallymark_squared_error_total{job="idle"}', values: 7x120}
    promql_expr_test:
      - expr: '{__name__=~"job:tallymark_(rmse|mae|bias|log_loss|precision|recall|label_coverage):1h"}'
        eval_time: 2h
        exp_samples:
          - {labels: 'job:tallymark_rmse:1h{job="price"}', value: 2}
          - {labels: 'job:tallymark_mae:1h{job="price"}', value: 1.5}
          - {labels: 'job:tallymark_bias:1h{job="price"}', value: -0.5}
          - {labels: 'job:tallymark_log_loss:1h{job="clicks"}', value: 0.25}
          - {labels: 'job:tallymark_precision:1h{job="clicks"}', value: 0.5}
          - {labels: 'job:tallymark_recall:1h{job="clicks"}', value: 0.25}
          - {labels: 'job:tallymark_label_coverage:1h{job="clicks"}', value: 0.75}

  - name: labels stop, rows are rejected, and a join fills up
    interval: 1m
    input_series:
      - {series: 'tallymark_join_received_total{job="a", side="prediction"}', values: 0+10x120}
      - {series: 'tallymark_join_received_total{job="a", side="label"}', values: 0+10x60 600x60}
      - {series: 'tallymark_join_received_total{job="idle", side="prediction"}', values: 5x120}
      - {series: 'tallymark_join_received_total{job="idle", side="label"}', values: 5x120}
      - {series: 'tallymark_join_settled_total{job="a", fate="evicted"}', values: 0x60 0+1x60}
      - {series: 'tallymark_rows_total{job="a"}', values: 0+1000x120}
      - {series: 'tallymark_rejected_rows_total{job="a", reason="late"}', values: 0+20x120}
      - {series: 'tallymark_rejected_rows_total{job="a", reason="missing"}', values: 0+5x120}
      - {series: 'tallymark_rejected_rows_total{job="no rows", reason="missing"}', values: 0+5x120}
    alert_rule_test:
      - {alertname: TallymarkLabelsStopped, eval_time: 1h}
      - alertname: TallymarkLabelsStopped
        eval_time: 2h
        exp_alerts:
          - exp_labels: {job: a}
            exp_annotations: {summary: "a makes predictions, but gets no labels."}
      - {alertname: TallymarkJoinFull, eval_time: 1h}
      - alertname: TallymarkJoinFull
        eval_time: 2h
        exp_alerts:
          - exp_labels: {job: a}
            exp_annotations: {summary: "The label join of a evicts events before their wait is over."}
      - alertname: TallymarkRowsRejected
        eval_time: 2h
        exp_alerts:
          - exp_labels: {job: a, reason: late}
            exp_annotations: {summary: "a rejects over 1% of its rows as late."}
          - exp_labels: {job: no rows, reason: missing}
            exp_annotations: {summary: "no rows rejects over 1% of its rows as missing."}

  - name: quality falls after a day, on enough rows or too few
    interval: 5m
    input_series:
      - {series: 'tallymark_rows_total{job="a"}', values: 0+100x340}
      - {series: 'tallymark_weight_total{job="a"}', values: 0+100x340}
      - {series: 'tallymark_squared_error_total{job="a"}', values: 0+100x311 31200+400x28}
      - {series: 'tallymark_cross_entropy_total{job="a"}', values: 0+100x311 31200+400x28}
      - {series: 'tallymark_rows_total{job="few"}', values: 0+1x340}
      - {series: 'tallymark_weight_total{job="few"}', values: 0+1x340}
      - {series: 'tallymark_squared_error_total{job="few"}', values: 0+1x311 312+4x28}
    alert_rule_test:
      - {alertname: TallymarkRmseRose, eval_time: 26h}
      - alertname: TallymarkRmseRose
        eval_time: 28h
        exp_alerts:
          - exp_labels: {job: a}
            exp_annotations: {summary: "The RMSE of a is over a quarter above yesterday's."}
      - {alertname: TallymarkLogLossRose, eval_time: 26h}
      - alertname: TallymarkLogLossRose
        eval_time: 28h
        exp_alerts:
          - exp_labels: {job: a}
            exp_annotations: {summary: "The log loss of a is over a quarter above yesterday's."}

  - name: one monitor of two loses its store and its traffic
    interval: 1m
    input_series:
      - {series: 'tallymark_store_up{job="a", monitor="ctr"}', values: 1x9 0x50}
      - {series: 'tallymark_store_held_rows{job="a", monitor="ctr"}', values: 0x9 0+50000x20 1000000x30}
      - {series: 'tallymark_store_dropped_rows_total{job="a", monitor="ctr"}', values: 0x30 0+50000x30}
      - {series: 'tallymark_newest_row_age_seconds{job="a", monitor="ctr"}', values: 0x9 0+60x50}
      - {series: 'tallymark_store_up{job="a", monitor="eta"}', values: 1x60}
      - {series: 'tallymark_newest_row_age_seconds{job="a", monitor="eta"}', values: 1x60}
    alert_rule_test:
      - {alertname: TallymarkStoreDown, eval_time: 12m}
      - alertname: TallymarkStoreDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {job: a, monitor: ctr}
            exp_annotations: {summary: "a cannot use its store."}
      - {alertname: TallymarkStoreBehind, eval_time: 20m}
      - alertname: TallymarkStoreBehind
        eval_time: 30m
        exp_alerts:
          - exp_labels: {job: a, monitor: ctr}
            exp_annotations: {summary: "A process of a holds half of the default max_held."}
      - {alertname: TallymarkStoreDroppedRows, eval_time: 30m}
      - alertname: TallymarkStoreDroppedRows
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: a, monitor: ctr}
            exp_annotations: {summary: "a has dropped rows that its store could not take."}
      - {alertname: TallymarkNoRows, eval_time: 30m}
      - alertname: TallymarkNoRows
        eval_time: 50m
        exp_alerts:
          - exp_labels: {job: a, monitor: ctr}
            exp_annotations: {summary: "a has had no rows for half an hour."}

  - name: after a day, labels thin out and rows go bad
    interval: 5m
    input_series:
      - {series: 'tallymark_window_label_coverage{job="a", window="1h_closed"}', values: 0.9x311 0.3x28}
      - {series: 'tallymark_window_provisional{job="a", window="1h_closed"}', values: 0x340}
      - {series: 'tallymark_window_label_coverage{job="a", window="1h"}', values: 0.2x311 0x28}
      - {series: 'tallymark_window_provisional{job="a", window="1h"}', values: 1x340}
      - {series: 'tallymark_window_rows{job="a", scope="total", window="1h"}', values: 100x311 0x28}
      - {series: 'tallymark_window_rejected_rows{job="a", window="1h"}', values: 1x311 100x28}
    alert_rule_test:
      - {alertname: TallymarkLabelCoverageFell, eval_time: 25h}
      - alertname: TallymarkLabelCoverageFell
        eval_time: 27h
        exp_alerts:
          - exp_labels: {job: a, window: 1h_closed}
            exp_annotations: {summary: "a gets under half of yesterday's share of labels."}
      - {alertname: TallymarkWindowMostlyRejected, eval_time: 25h}
      - alertname: TallymarkWindowMostlyRejected
        eval_time: 27h
        exp_alerts:
          - exp_labels: {job: a, window: 1h}
            exp_annotations: {summary: "a rejects most rows of its 1h window."}
