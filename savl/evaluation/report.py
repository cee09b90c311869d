"""Learning curves as JSON, as text and as a plot."""

from pathlib import Path

import numpy as np

from savl.arrays import Doubles
from savl.errors import SavlError
from savl.evaluation.protocol import Curves
from savl.files import written_whole


def as_json(curves: Curves) -> dict[str, object]:
    by_method = {method: values.mean(axis=0) for method, values in curves.precisions.items()}
    return {
        "set": curves.labelled_set,
        "recogniser": curves.recogniser,
        "tags": curves.tags,
        "map": {method: _figures(values.mean(axis=1)) for method, values in by_method.items()},
        "ap": {
            method: dict(zip(curves.categories, map(_figures, values.T), strict=True))
            for method, values in by_method.items()
        },
    }


def as_text(curves: Curves) -> str:
    methods = {method: values.mean(axis=(0, 2)) for method, values in curves.precisions.items()}
    ours = dict(zip(curves.categories, curves.precisions["savl"].mean(axis=0).T, strict=True))
    width = max(map(len, [*methods, *ours]))

    def table(title: str, rows: dict[str, Doubles]) -> str:
        lines = [title, f"{'tags':{width}}" + "".join(f"{count:8}" for count in curves.tags)]
        for name, values in rows.items():
            cells = (f"{'-' if value is None else f'{value:.1f}':>8}" for value in _figures(values))
            lines.append(f"{name:{width}}{''.join(cells)}")
        return "\n".join(lines)

    overall = table(f"Mean average precision (%) of {_title(curves)}", methods)
    return f"{overall}\n\n{table('Average precision (%) of savl by category', ours)}"


def check_plot_format(destination: Path) -> None:
    if destination.suffix.lower() not in (".png", ".jpg", ".jpeg", ".svg", ".pdf"):
        raise SavlError(f"A plot cannot be saved as {destination}: use .png, .jpg, .svg or .pdf.")


def plot(curves: Curves, destination: Path) -> None:
    """One line for each method, in a band of one standard deviation over the orders."""
    from matplotlib.figure import Figure

    check_plot_format(destination)
    figure = Figure(figsize=(6.4, 4), layout="constrained")
    axes = figure.subplots()
    for (method, values), marker in zip(curves.precisions.items(), "osD^", strict=False):
        by_order = values.mean(axis=2)
        mean, spread = by_order.mean(axis=0), by_order.std(axis=0)
        axes.plot(curves.tags, mean, marker=marker, label=method)
        axes.fill_between(curves.tags, mean - spread, mean + spread, alpha=0.15)
    axes.set(xlabel="Tags", ylabel="Mean average precision (%)", xticks=curves.tags)
    axes.set_title(_title(curves), parse_math=False)
    axes.grid(alpha=0.3)
    axes.legend()
    with written_whole(destination) as draft:
        figure.savefig(draft, dpi=120)


def _title(curves: Curves) -> str:
    return f"{curves.recogniser} on {curves.labelled_set}"


def _figures(values: Doubles) -> list[float | None]:
    return [None if np.isnan(value) else round(float(value), 2) for value in values]
