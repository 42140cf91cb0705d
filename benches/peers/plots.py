"""Draws ranking against model size, and against time."""

from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd

AXES = {"literals": "literals", "tuned": "milliseconds a user, with tuning"}
MARKERS = "*osv^D<>PhXd"
COLOURS = [*(f"C{rank}" for rank in range(10)), "darkgreen", "black"]


def draw(results: dict[str, pd.DataFrame], path: Path) -> None:
    """A column for each dataset. A black box has no size, and is a line across that plot."""
    plt.rcParams |= {"svg.fonttype": "none", "svg.hashsalt": "oyster"}
    figure, grid = plt.subplots(
        2, len(results), figsize=(11, 6), sharey="col", layout="constrained"
    )
    for (data, rows), column in zip(results.items(), grid.T, strict=True):
        means = rows.groupby("learner", sort=False).mean(numeric_only=True)
        for plot, (cost, label) in zip(column, AXES.items(), strict=True):
            for rank, (learner, own) in enumerate(means.drop("oyster, one setting").iterrows()):
                style = {"color": COLOURS[rank], "label": learner}
                if pd.isna(own[cost]):
                    plot.axhline(own.auc, linewidth=1, linestyle=":", **style)
                else:
                    marker, size = MARKERS[rank], 6 if rank else 13
                    plot.plot(own[cost], own.auc, marker, markersize=size, **style)
            plot.set(xlabel=label, xscale="log" if cost == "tuned" else "linear")
        column[0].set_title(data)
    for plot in grid[:, 0]:
        plot.set_ylabel("AUC")
    figure.legend(*grid[1, 0].get_legend_handles_labels(), loc="outside right center")
    figure.savefig(path, metadata={"Date": None, "Creator": None})
