from pathlib import Path

import pyarrow as pa
from matplotlib.figure import Figure

CHART = Path("target/sales_by_region.png")
COLOURS = {"East Coast": "#0072b2", "West Coast": "#e69f00"}
TITLES = {"naive": "Naive: today's region", "right": "With history: region at the time of sale"}


def draw_bars(axes, amounts, quarters, regions):
    """Draws {(quarter, region): amount} as a group of bars per quarter."""
    width = 0.8 / max(len(regions), 1)
    for region_index, region in enumerate(regions):
        offset = (region_index - (len(regions) - 1) / 2) * width
        heights = [amounts.get((quarter, region), 0) / 1000 for quarter in quarters]
        positions = [index + offset for index in range(len(quarters))]
        bars = axes.bar(positions, heights, width * 0.94, label=region, color=COLOURS.get(region, "#999999"))
        axes.bar_label(bars, fmt="%.0f", padding=2, color="#444444")
    axes.set_xticks(range(len(quarters)), quarters)
    axes.tick_params(length=0, pad=6)
    axes.set_yticks([])
    axes.margins(y=0.1)
    axes.spines[["top", "right", "left"]].set_visible(False)


def model(dbt, session):
    reports = {"naive": dbt.ref("sales_by_region_naive"), "right": dbt.ref("sales_by_region")}
    bars = [
        (report, *row)
        for report, relation in reports.items()
        for row in relation.select("sales_quarter, region, amount").fetchall()
    ]
    quarters, regions = sorted({bar[1] for bar in bars}), sorted({bar[2] for bar in bars})

    figure = Figure(figsize=(10, 4), dpi=130, layout="constrained")
    figure.suptitle("Sales by region, in thousands", fontsize=14, fontweight="bold")
    for axes, report in zip(figure.subplots(1, 2, sharey=True, gridspec_kw={"wspace": 0.08}), reports, strict=True):
        draw_bars(axes, {bar[1:3]: bar[3] for bar in bars if bar[0] == report}, quarters, regions)
        axes.set_title(TITLES[report], pad=10)
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False)
    CHART.parent.mkdir(exist_ok=True)
    figure.savefig(CHART)

    schema = pa.schema(
        {"report": pa.string(), "sales_quarter": pa.string(), "region": pa.string(), "amount": pa.int64()}
    )
    return pa.Table.from_pylist([dict(zip(schema.names, bar, strict=True)) for bar in bars], schema)
