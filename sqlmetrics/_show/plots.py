"""`p.plot`: each method asks for aggregates, and returns an Altair chart."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from sqlmetrics._errors import Error, each_warning_once
from sqlmetrics._questions import leaderboard
from sqlmetrics._questions.base import ThresholdLike
from sqlmetrics._questions.conditions import OF_DRIFT
from sqlmetrics._questions.histogram import Histogram
from sqlmetrics._questions.leaderboard import Models
from sqlmetrics._request import arguments
from sqlmetrics._request.groups import By, Group, groups
from sqlmetrics._request.metrics import Metric, Metrics
from sqlmetrics._request.thresholds import Listed
from sqlmetrics._safe_text import for_script
from sqlmetrics._show.shared import CURVE_POINTS

if TYPE_CHECKING:
    import pandas as pd

    from sqlmetrics._api.predictions import Predictions

_BARS = 40


class Plots:
    """Charts that you can restyle, and `.save()` as PNG, SVG or HTML."""

    def __init__(self, predictions: Predictions) -> None:
        self._p = predictions

    def confusion(self, *, by: By = None, threshold: ThresholdLike = None) -> Any:
        """The confusion matrix, with counts and shares.

        >>> chart = p.plot.confusion(threshold=0.1)
        """
        from sqlmetrics._show import outcomes

        cells = self._p.confusion(by=by, threshold=threshold, normalize="actual")
        return outcomes.confusion(self._labelled(cells, by), self._p._table.many, self._title(by))

    def roc(
        self, models: Models | None = None, *, by: By = None, threshold: ThresholdLike = None
    ) -> Any:
        """Recall against the false positive rate, for this model, for several or for each class.

        >>> chart = p.plot.roc(["score", "score_v2"])
        """
        return self._curve("ROC", models, by, threshold)

    def pr(
        self, models: Models | None = None, *, by: By = None, threshold: ThresholdLike = None
    ) -> Any:
        """Precision against recall, as steps, for this model, for several or for each class.

        >>> chart = p.plot.pr(by="channel")
        """
        return self._curve("PR", models, by, threshold)

    def gains(
        self, models: Models | None = None, *, by: By = None, threshold: ThresholdLike = None
    ) -> Any:
        """Recall against the share of rows that are flagged.

        >>> chart = p.plot.gains()
        """
        return self._curve("GAINS", models, by, threshold)

    def thresholds(
        self,
        metrics: Metrics = None,
        *,
        by: By = None,
        threshold: ThresholdLike = None,
        beta: float = 1.0,
    ) -> Any:
        """Metrics against the threshold: by default precision, recall and the F score.

        >>> chart = p.plot.thresholds(["precision", "recall"])
        """
        from sqlmetrics._show import curves

        asked = ["precision", "recall", f"f{beta:g}"] if metrics is None else metrics
        sweep = self._p.sweep(metrics=asked, max_points=CURVE_POINTS, by=by, beta=beta)
        names = list(map(for_script, sweep.columns[len(self._groups(by)) + 5 :]))
        sweep = self._labelled(sweep, by).rename(columns=for_script)
        return curves.thresholds(
            sweep, names, self._fixed(threshold), self._title(by), strict=self._p._table.strict
        )

    def scores(self, *, by: By = None, threshold: ThresholdLike = None) -> Any:
        """The two classes' scores, with the threshold as a line between the four outcomes.

        >>> chart = p.plot.scores()
        """
        from sqlmetrics._show import outcomes

        fixed = self._fixed(threshold)
        with each_warning_once():
            edges = _edges(*self._span(fixed), fixed)
            scope = self._p._scope(by, threshold=threshold)
            bars = self._p._answer(Histogram(**scope, edges=Listed(tuple(edges[1:-1]))))
        return outcomes.scores(self._labelled(bars, by), edges, fixed, self._title(by))

    def calibration(
        self,
        bins: int | Iterable[float] = 10,
        *,
        models: Models | None = None,
        strategy: str = "uniform",
        by: By = None,
        ci: float | None = 0.95,
    ) -> Any:
        """The share of positives against the mean score, in bins, each with its interval.

        >>> chart = p.plot.calibration(models=["score", "score_v2"], strategy="quantile")
        """
        from sqlmetrics._show import curves

        given: dict[str, Any] = {"strategy": strategy, "by": by, "ci": ci}
        found = self._of_each(models, by, lambda p: p.calibration(bins, **given))
        return curves.calibration(found, self._legend(models, by), ci)

    def trend(
        self,
        metric: str | Metric | None = None,
        *,
        by: By = None,
        threshold: ThresholdLike = None,
        ci: float | None = 0.95,
        beta: float = 1.0,
        estimate: bool = False,
        reference: Predictions | None = None,
    ) -> Any:
        """A metric (by default F1) over time, with its interval. `by` holds the period.

        With `estimate`, or a `reference` for it, a dashed line goes on where the labels end.

        >>> chart = p.plot.trend("recall", by=sm.period("scored_at", "week"))
        """
        import pandas as pd

        from sqlmetrics._show import trends

        axis = trends.Axis.of(self._groups(by))
        named = None if metric is None else [metric]
        (asked,) = self._p._scope(None, named, ("f1",), beta)["metrics"]
        name, ci = asked.name.text, ci if asked.entry.interval else None
        shared: dict[str, Any] = {"by": by, "threshold": threshold, "beta": beta}
        columns = {name: "figure"} | ({f"{name}_low": "low", f"{name}_high": "high"} if ci else {})
        with each_warning_once():
            frame = axis.series(self._p.metrics(metric or name, ci=ci, **shared), columns)
            if arguments.flag("estimate", estimate) or reference is not None:
                expected = self._p.estimate(metric or name, reference=reference, **shared)
                later = trends.after(frame, axis.series(expected, {name: "estimate"}))
                frame = pd.merge(frame, later, how="left", on=["group", "period"])
        return trends.trend(frame, for_script(name), axis, ci)

    def drift(
        self,
        reference: Predictions,
        metric: str = "psi",
        *,
        bins: int | Iterable[float] = 10,
        by: By = None,
    ) -> Any:
        """How far the scores lie from a reference, over time or by group: psi or js_distance.

        >>> chart = p.plot.drift(p.replace(where="id <= 2500"), by="country")
        """
        from sqlmetrics._show import trends

        name = arguments.choice("metric", metric, OF_DRIFT)
        found = self._p.drift(reference, bins=bins, by=by)
        if not any(group.period for group in self._groups(by)):
            return trends.bars(self._labelled(found, by), name, self._title(by))
        axis = trends.Axis.of(self._groups(by))
        return trends.trend(axis.series(found, {name: "figure"}), name, axis, None)

    def _curve(self, kind: str, models: Models | None, by: By, threshold: ThresholdLike) -> Any:
        from sqlmetrics._show import curves

        curve, of_classes = getattr(curves, kind), self._p._table.many
        axes = [curve.x, curve.y]

        def current(p: Predictions) -> pd.DataFrame:
            # Among many classes the highest score decides, which is no point of a curve.
            chosen = 0.5 if of_classes and threshold is None else threshold
            found = p.metrics([*axes, curve.area, "prevalence"], by=by, threshold=chosen)
            return found.assign(threshold=Plots(p)._fixed(chosen))

        with each_warning_once():
            sweep = self._of_each(
                models, by, lambda p: p.sweep(metrics=axes, max_points=CURVE_POINTS, by=by)
            )
            points = self._of_each(models, by, current)
        has_dot = threshold is not None or not of_classes
        return curves.curve(curve, sweep, points, self._legend(models, by), has_dot=has_dot)

    def _of_each(
        self, models: Models | None, by: By, ask: Callable[[Predictions], pd.DataFrame]
    ) -> pd.DataFrame:
        """The answers of each model or class, which then counts as a first group."""
        import pandas as pd

        from sqlmetrics._show import style

        count = len(self._groups(by))
        with each_warning_once():
            if not (overlaid := self._overlaid(models)):
                return style.labelled(ask(self._p), count)
            style.require_few(len(overlaid))
            found = pd.concat({name: ask(p) for name, p in overlaid.items()}, names=[" "])
        return style.labelled(found.reset_index(0).reset_index(drop=True), count + 1)

    def _overlaid(self, models: Models | None) -> dict[str, Predictions]:
        p, t = self._p, self._p._table
        if models is not None:
            t.require_two_classes("A plot of several models")
            alone = {"prediction": None, "score_of": None}
            return {
                name: model if isinstance(model, type(p)) else p.replace(score=model, **alone)
                for name, model in leaderboard.names(models).items()
            }
        if not t.many:
            return {}
        if not t.score_parts:
            raise Error("This plot needs a score for each class: score={class: column}.")
        # This also vets the labels: against one class, any other would pass for a negative.
        sizes = p.per_class("recall")["n"]
        shown = [c for c, n in zip(t.classes, sizes, strict=True) if n] or t.classes
        return {c.text.text: p.replace(positive=c.value) for c in shown}

    def _groups(self, by: By) -> tuple[Group, ...]:
        return groups(by, self._p._table)

    def _labelled(self, frame: pd.DataFrame, by: By) -> pd.DataFrame:
        from sqlmetrics._show import style

        return style.labelled(frame, len(self._groups(by)))

    def _legend(self, models: Models | None, by: By) -> str | None:
        overlaid = "model" if models is not None else "class" * self._p._table.many
        return ", ".join(filter(None, [overlaid, self._title(by)])) or None

    def _title(self, by: By) -> str | None:
        return for_script(", ".join(group.name.text for group in self._groups(by))) or None

    def _fixed(self, threshold: ThresholdLike) -> float | None:
        """The threshold, if it is one number for all rows."""
        self._p._table.require_score("This plot")
        return self._p._table.decision(threshold).fixed

    def _span(self, threshold: float | None) -> tuple[float, float]:
        audit = self._p.audit().iloc[0]
        low, high = float(audit["min_score"]), float(audit["max_score"])
        if math.isnan(low):
            return 0.0, 1.0
        if low >= 0 and high <= 1:
            # A model of a rare class may never score high.
            return 0.0, min(1.0, 1.2 * max(high, threshold or 0.0)) or 1.0
        # Far outliers go into the bars at the ends.
        scores = self._p.sweep(metrics=[], max_points=100)["threshold"]
        inner_low, inner_high = scores.iloc[-2:].iloc[0], scores.iloc[:2].iloc[-1]
        if 0 < 3 * (inner_high - inner_low) < high - low:
            return float(inner_low), float(inner_high)
        return (low, high) if low < high else (low - 1, low + 1)


def _edges(low: float, high: float, threshold: float | None) -> list[float]:
    """Even bars, placed so that the threshold is one of their edges."""
    width = (high - low) / _BARS
    anchor = threshold if threshold is not None and low <= threshold <= high else low
    first, last = (
        math.floor((low - anchor) / width + 1e-9),
        math.ceil((high - anchor) / width - 1e-9),
    )
    return [anchor + step * width for step in range(first, last + 1)]
