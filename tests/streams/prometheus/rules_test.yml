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
