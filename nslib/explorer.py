"""A figure with sliders: live in Jupyter, precomputed in the built book."""

import base64
import inspect
import io
import itertools
import json
import math
import os
from collections.abc import Callable, Iterable
from html import escape
from importlib.resources import files
from numbers import Real
from typing import Any

MOST_FRAMES = 200

Grid = dict[str, list[Any]]


def building_book() -> bool:
    """Return whether this output is bound for a page with no kernel."""
    return os.environ.get("NSLIB_STATIC") == "1"


def explore(
    draw: Callable[..., Any], /, *, alt: str, **grid: Iterable[Any]
) -> Any:
    """Show a figure with one slider for each keyword.

    In Jupyter the sliders redraw the figure, which needs ipywidgets. In the
    built book every combination is drawn in advance, up to 200 of them.

    Parameters
    ----------
    draw
        Takes the keywords and returns a Matplotlib figure or axes. A slider
        starts at its keyword's default in ``draw``, or at its first value.
    alt
        A description of the figure, for readers who cannot see it.
    **grid
        The values of each slider.

    Examples
    --------
    >>> import nslib as ns
    >>> import matplotlib.pyplot as plt
    >>> def draw(slope=2):
    ...     figure, ax = plt.subplots()
    ...     ax.plot([0, 1], [0, slope])
    ...     return figure
    >>> explorer = ns.explore(draw, alt="A line.", slope=[1, 2, 3])
    >>> explorer.children[0].value
    2
    """
    values = {name: _values(name, given) for name, given in grid.items()}
    if not values:
        raise ValueError("explore needs a slider, such as step=[0.1, 0.5]")
    signature = inspect.signature(draw)
    signature.bind(**values)  # a TypeError names any mismatched keyword
    defaults = {k: p.default for k, p in signature.parameters.items()}
    start = {
        name: options.index(defaults[name])
        if defaults.get(name, inspect.Parameter.empty) in options
        else 0
        for name, options in values.items()
    }
    render = _static if building_book() else _live
    return render(draw, alt, values, start)


def _values(name: str, given: Iterable[Any]) -> list[Any]:
    if isinstance(given, str) or not isinstance(given, Iterable):
        raise TypeError(f"{name} must be a list of values, got {given!r}")
    if not (values := list(given)):
        raise ValueError(f"{name} must have at least one value, got none")
    return values


def _label(value: object) -> str:
    if isinstance(value, Real) and not isinstance(value, bool):
        return f"{float(value):,.{12 if value % 1 == 0 else 4}g}"
    return str(value)


def _frame(draw: Callable[..., Any], settings: dict[str, Any]) -> str:
    """Return the figure as a data address: a small lossless WebP image."""
    import matplotlib.pyplot as plt
    from PIL import Image  # Pillow comes with Matplotlib

    drawn = draw(**settings)
    if not hasattr(drawn, "figure"):
        raise TypeError(f"draw must return a figure or axes, got {drawn!r}")
    raw, packed = io.BytesIO(), io.BytesIO()
    drawn.figure.savefig(raw, dpi=150, format="tiff")
    plt.close(drawn.figure)
    image = Image.open(raw).convert("RGB")
    image = image.quantize(128, Image.Quantize.MAXCOVERAGE)
    image.save(packed, "WEBP", lossless=True, method=1)
    encoded = base64.b64encode(packed.getvalue()).decode()
    return f"data:image/webp;base64,{encoded}"


def _image(frame: str, alt: str) -> str:
    return (
        f'<img alt="{escape(alt)}" src="{frame}" '
        'style="width:100%;max-width:40rem">'
    )


def _static(
    draw: Callable[..., Any], alt: str, grid: Grid, start: dict[str, int]
) -> Any:
    from IPython.display import HTML

    if (count := math.prod(map(len, grid.values()))) > MOST_FRAMES:
        raise ValueError(
            f"the sliders have {count} combinations, and a built page "
            f"holds at most {MOST_FRAMES}"
        )
    frames = [
        _frame(draw, dict(zip(grid, settings, strict=True)))
        for settings in itertools.product(*grid.values())
    ]
    sliders, shown = "", 0
    for name, values in grid.items():
        labels = [*map(_label, values)]
        shown = shown * len(values) + start[name]
        label = escape(labels[start[name]])
        sliders += (
            f"<label><span>{escape(name.replace('_', ' '))}</span>"
            f'<input type="range" autocomplete="off" max="{len(values) - 1}" '
            f'value="{start[name]}" aria-valuetext="{label}" '
            f'data-labels="{escape(json.dumps(labels))}">'
            f"<output>{label}</output></label>"
        )
    script = files("nslib").joinpath("explorer.js").read_text("utf-8")
    return HTML(
        '<div class="ns-explorer tex2jax_ignore mathjax_ignore">'
        f"{sliders}{_image(frames[shown], alt)}"
        f'<script type="application/json">{json.dumps(frames)}</script>'
        f"<script>{script}</script></div>"
    )


def _live(
    draw: Callable[..., Any], alt: str, grid: Grid, start: dict[str, int]
) -> Any:
    import ipywidgets

    sliders = {
        name: ipywidgets.SelectionSlider(
            options=[(_label(value), value) for value in values],
            index=start[name],
            description=name.replace("_", " "),
            continuous_update=False,
            style={"description_width": "8em"},
            layout={"width": "28em", "max_width": "100%"},
        )
        for name, values in grid.items()
    }
    picture = ipywidgets.HTML()

    def redraw(_change: object = None) -> None:
        settings = {name: slider.value for name, slider in sliders.items()}
        picture.value = _image(_frame(draw, settings), alt)

    for slider in sliders.values():
        slider.observe(redraw, "value")
    redraw()  # called directly, so that an error fails the cell
    return ipywidgets.VBox([*sliders.values(), picture])
