"""The metrics from their definitions, in exact fractions and 60-digit logarithms.

It shares no code or algebra with the engine. None means undefined.
"""

import decimal
import math
import re
from fractions import Fraction
from itertools import groupby, pairwise

decimal.setcontext(decimal.Context(prec=60, Emin=-999999, Emax=999999))


def to_decimal(x):
    return decimal.Decimal(x.numerator) / x.denominator


def ln(x):
    near = x - 1
    return near - near**2 / 2 if abs(near) < 1e-25 else Fraction(to_decimal(x).ln())


def root(x):
    return None if x is None else Fraction(to_decimal(Fraction(x)).sqrt())


def over(a, b):
    return a / b if b else None


def mean(pairs):
    pairs = list(pairs)
    return over(sum(value * weight for value, weight in pairs), sum(weight for _, weight in pairs))


def quantile(pairs, share):
    pairs = sorted(pairs)
    target, seen = share * sum(weight for _, weight in pairs), 0
    for i, (value, weight) in enumerate(pairs):
        seen += weight
        if seen >= target:
            return value if seen > target else (value + pairs[i + 1][0]) / 2
    return None


def with_bounds(exact):
    return {name + end: value for name, value in exact.items() for end in ("", "_low", "_high")}


def deviance(rows, power):
    """Tweedie's, in decimals."""
    r = decimal.Decimal(power)

    def half(y, p):
        if r == 1:
            return (y * (y / p).ln() if y else 0) - y + p
        if r == 2:
            return (p / y).ln() + y / p - 1
        first = y ** (2 - r) / (1 - r) / (2 - r) if y > 0 else 0
        return first - y * p ** (1 - r) / (1 - r) + p ** (2 - r) / (2 - r)

    return mean(
        (2 * Fraction(half(to_decimal(Fraction(y)), to_decimal(Fraction(p)))), Fraction(w))
        for y, p, w in rows
        if p > 0 and (r < 0 or y > 0 or (y == 0 and r < 2))
    )


def regression(rows):
    rows = [tuple(map(Fraction, row)) for row in rows]

    def average(term, domain=lambda y, p: True):
        return mean((term(y, p), w) for y, p, w in rows if domain(y, p))

    y_mean, p_mean = average(lambda y, p: y), average(lambda y, p: p)
    y_var, p_var = average(lambda y, p: (y - y_mean) ** 2), average(lambda y, p: (p - p_mean) ** 2)
    covariance = average(lambda y, p: (y - y_mean) * (p - p_mean))
    mse, mae = average(lambda y, p: (y - p) ** 2), average(lambda y, p: abs(y - p))
    msle = average(lambda y, p: ln((1 + y) / (1 + p)) ** 2, lambda y, p: min(y, p) > -1)
    errors = [(abs(y - p), w) for y, p, w in rows]
    quantiles = {
        f"{name}_absolute_error": quantile(errors, Fraction(percent, 100))
        for name, percent in [("median", 50), ("p90", 90), ("p99", 99)]
    }
    return with_bounds(quantiles) | {
        "max_error": max(errors)[0],
        "mean_pinball_loss": mae / 2,
        "huber_loss": mean((e * e / 2 if e <= 1 else e - Fraction(1, 2), w) for e, w in errors),
        "mean_poisson_deviance": deviance(rows, 1),
        "mean_gamma_deviance": deviance(rows, 2),
        "mean_tweedie_deviance": mse,
        "mse": mse,
        "rmse": root(mse),
        "mae": mae,
        "mape": average(lambda y, p: abs((y - p) / y), lambda y, p: y),
        "rmspe": root(average(lambda y, p: ((y - p) / y) ** 2, lambda y, p: y)),
        "rmsle": root(msle),
        "msle": msle,
        "r2": 1 - mse / y_var,
        "r2_2": average(lambda y, p: (p - y_mean) ** 2) / y_var,
        "r2_3": p_var / y_var,
        "explained_variance": 1 - average(lambda y, p: (y - p - y_mean + p_mean) ** 2) / y_var,
        "r2_6": covariance**2 / (y_var * p_var),
        "pearson": covariance / root(y_var * p_var),
        "r2_7": 1 - mse / average(lambda y, p: y * y),
        "r2_8": average(lambda y, p: p * p) / average(lambda y, p: y * y),
        "bias": p_mean - y_mean,
        "wape": mae / average(lambda y, p: abs(y)),
        "smape": average(lambda y, p: over(2 * abs(y - p), abs(y) + abs(p)) or 0),
    }


def confusion(rows, threshold, beta):
    def cell(label, called):
        return sum(Fraction(w) for y, s, w in rows if y == label and (s >= threshold) == called)

    tp, fp, fn, tn = cell(1, True), cell(0, True), cell(1, False), cell(0, False)
    n = tp + fp + fn + tn
    ppv, npv, tpr, tnr = tp / (tp + fp), tn / (tn + fn), tp / (tp + fn), tn / (tn + fp)
    chance = ((tp + fp) * (tp + fn) + (tn + fn) * (tn + fp)) / n**2
    square = Fraction(beta) ** 2
    return {
        "tp": tp,
        "fp": fp,
        "fn": fn,
        "tn": tn,
        "precision": ppv,
        "fdr": 1 - ppv,
        "npv": npv,
        "false_omission_rate": 1 - npv,
        "recall": tpr,
        "fnr": 1 - tpr,
        "specificity": tnr,
        "fpr": 1 - tnr,
        "prevalence": (tp + fn) / n,
        "accuracy": (tp + tn) / n,
        "majority_accuracy": max(tp + fn, tn + fp) / n,
        "error_rate": (fp + fn) / n,
        "balanced_accuracy": (tpr + tnr) / 2,
        "threat_score": tp / (tp + fn + fp),
        "f1": 2 / (1 / ppv + 1 / tpr),
        "fbeta": (1 + square) * ppv * tpr / (square * ppv + tpr),
        "markedness": ppv + npv - 1,
        "informedness": tpr + tnr - 1,
        "mcc": (tp * tn - fp * fn) / root((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
        "kappa": ((tp + tn) / n - chance) / (1 - chance),
        "fowlkes_mallows": root(ppv * tpr),
        "prevalence_threshold": root(1 - tnr) / (root(tpr) + root(1 - tnr)),
        "lr_plus": tpr / (1 - tnr),
        "lr_minus": (1 - tpr) / tnr,
        "dor": tp * tn / (fp * fn),
    }


def up_to(end, points):
    """The start of a line through the points."""
    count = sum(x < end for x, _ in points)
    (x0, y0), (x1, y1) = points[count - 1 : count + 1]
    return [*points[:count], (end, y0 + (y1 - y0) * (end - x0) / (x1 - x0))]


def areas(rows):
    positives = [(s, Fraction(w)) for y, s, w in rows if y]
    negatives = [(s, Fraction(w)) for y, s, w in rows if not y]
    auc = mean((Fraction((a > b) + (a >= b), 2), v * w) for a, v in positives for b, w in negatives)
    steps, tp, called = [], 0, 0
    for _, group in groupby(sorted(rows, key=lambda row: -row[1]), key=lambda row: row[1]):
        tied = [(y, Fraction(w)) for y, _, w in group]
        step = sum(w for y, w in tied if y)
        tp, called = tp + step, called + sum(w for _, w in tied)
        steps.append((tp / called, step))

    def above(side, cut):
        return mean((Fraction(s >= cut), w) for s, w in side)

    ks = max(abs(above(positives, cut) - above(negatives, cut)) for _, cut, _ in rows)
    cuts = sorted({score for _, score, _ in rows}, reverse=True)
    everyone = positives + negatives
    roc = [(0, 0), *((above(negatives, cut), above(positives, cut)) for cut in cuts)]
    gains = [(0, 0), *((above(everyone, cut), above(positives, cut)) for cut in cuts)]
    tenth = Fraction(0.1)
    partial = sum((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in pairwise(up_to(tenth, roc)))
    gain = up_to(tenth, gains)[-1][1]
    return with_bounds(
        {
            "roc_auc": auc,
            "average_precision": mean(steps),
            "ks_statistic": ks,
            "gini": 2 * auc - 1,
            "partial_auc": (1 + (partial - tenth**2 / 2) / (tenth - tenth**2 / 2)) / 2,
            "gain": gain,
            "lift": gain / tenth,
        }
    )


def binary(rows, logits, threshold, beta):
    def true_class_probability(label, score):
        p = 1 / (1 + Fraction((-decimal.Decimal(score)).exp())) if logits else Fraction(score)
        return p if label else 1 - p

    truths = [(true_class_probability(y, s), Fraction(w)) for y, s, w in rows]
    floor = 0 if logits else Fraction(2) ** -52
    # Rounded to 60 digits, which keeps the denominators small.
    losses = {
        "log_loss": mean((Fraction(to_decimal(-ln(max(q, floor)))), w) for q, w in truths),
        "brier": mean((Fraction(to_decimal((1 - q) ** 2)), w) for q, w in truths),
    }
    cells = confusion(rows, threshold, beta)
    entropy = -sum(share * ln(share) for share in (cells["prevalence"], 1 - cells["prevalence"]))
    gaps = [0] * 10
    for y, s, w in rows:
        p = to_decimal(true_class_probability(1, s))
        gaps[sum(float(p) > edge / 10 for edge in range(1, 10))] += Fraction(w) * (y - Fraction(p))
    losses["normalized_entropy"] = losses["log_loss"] / entropy
    losses["expected_calibration_error"] = sum(map(abs, gaps)) / sum(w for _, w in truths)
    expected = mean(
        (Fraction(to_decimal(true_class_probability(1, s))), Fraction(w)) for _, s, w in rows
    )
    losses["calibration_ratio"] = expected / cells["prevalence"]
    return cells | areas(rows) | losses


def averaged(each):
    return {name: sum(figures[name] for figures in each) / len(each) for name in each[0]}


def multilabel(rows):
    """The metrics of rows of (truths, scores, weight), and those of each label."""

    def ratios(tp, actual, called):
        pairs = {"precision": (tp, called), "recall": (tp, actual), "f1": (2 * tp, actual + called)}
        return {name: over(Fraction(a), b) or Fraction(0) for name, (a, b) in pairs.items()}

    def of_cells(cells):
        cells = [(y, score >= 0.5, Fraction(w)) for y, score, w in cells]
        actual = sum(w for y, _, w in cells if y)
        tp, called = sum(w for y, p, w in cells if y and p), sum(w for _, p, w in cells if p)
        wrong = mean((Fraction(y != p), w) for y, p, w in cells)
        return ratios(tp, actual, called), actual, wrong

    labels = [[(ys[k], ps[k], w) for ys, ps, w in rows] for k in range(len(rows[0][0]))]
    each = []
    for cells in labels:
        ranked = {k: v for k, v in areas(cells).items() if k.startswith(("roc_auc", "average_pr"))}
        each.append(of_cells(cells)[0] | ranked)
    whole = {
        re.sub("(_low|_high)?$", r"_macro\1", name, count=1): value
        for name, value in averaged(each).items()
    }
    pooled, _, whole["hamming_loss"] = of_cells([cell for cells in labels for cell in cells])
    by_row = [
        (of_cells((y, p, 1) for y, p in zip(ys, ps, strict=True)), Fraction(w))
        for ys, ps, w in rows
    ]
    whole["subset_accuracy"] = mean((Fraction(row[2] == 0), w) for row, w in by_row)
    for name, value in pooled.items():
        whole[f"{name}_micro"] = value
        whole[f"{name}_samples"] = mean((row[0][name], w) for row, w in by_row)
    return whole, [
        own | {"support": of_cells(cells)[1]} for own, cells in zip(each, labels, strict=True)
    ]


def quantiles(rows, levels):
    """The metrics of rows of (truth, predictions, weight), and those of each level."""
    levels = list(map(Fraction, levels))
    rows = [
        (Fraction(y), dict(zip(levels, map(Fraction, ps), strict=True)), Fraction(w))
        for y, ps, w in rows
    ]
    each = [
        {
            "mean_pinball_loss": mean(
                (max(q * (y - p[q]), (q - 1) * (y - p[q])), w) for y, p, w in rows
            ),
            "share_under": mean((y <= p[q], w) for y, p, w in rows),
        }
        for q in levels
    ]
    low, high = min(levels), max(levels)
    gaps = [abs(own["share_under"] - q) for own, q in zip(each, levels, strict=True)]
    return {
        "mean_pinball_loss": averaged(each)["mean_pinball_loss"],
        "coverage": mean((p[low] <= y <= p[high], w) for y, p, w in rows),
        "interval_width": mean((p[high] - p[low], w) for _, p, w in rows),
        "quantile_calibration_error": sum(gaps) / len(gaps),
        "crossing_rate": mean(
            (any(q < r and p[q] > p[r] for q in p for r in p), w) for _, p, w in rows
        ),
    }, each


def nearest_double(value):
    """As JSON has it: None past the range of doubles."""
    try:
        return None if value is None else float(value)
    except OverflowError:
        return None


def ulps(ours, exact):
    return abs(ours - exact) / math.ulp(exact)
