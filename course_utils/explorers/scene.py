"""A figure in two layers: a background drawn once, and moving artists drawn over a copy of it."""

import io
from collections.abc import Callable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from course_utils.plots.style import blank_figure, pixels


class Scene:
    """Axes, ticks and labels take most of a figure's drawing time, so their pixels are kept."""

    def __init__(self, width: float, height: float) -> None:
        self.figure = blank_figure(width, height)
        self.axes: Any = None
        self.moving: list[Artist] = []

    def set_background(self, background: Callable[[Figure], Any]) -> None:
        """Start again from a blank figure, and keep what `background` draws on it."""
        fig = self.figure
        canvas: Any = fig.canvas
        for ax in fig.axes:
            fig.delaxes(ax)  # much quicker than letting the figure clear each one
        fig.clear()
        fig.set_layout_engine("constrained")
        self.axes = background(fig)
        for ax in fig.axes:
            ax.autoscale_view()
            ax.set_autoscale_on(False)
        fig.get_layout_engine().execute(fig)  # type: ignore[union-attr]
        fig.set_layout_engine("none")
        self._still = set(self._artists())
        self._animated = [artist for artist in self._artists() if artist.get_animated()]
        canvas.draw()
        self._pixels = canvas.copy_from_bbox(fig.bbox)
        legends = filter(None, (ax.get_legend() for ax in fig.axes))
        self._legends = [
            canvas.copy_from_bbox(legend.legendPatch.get_window_extent()) for legend in legends
        ]
        self._frame = self._describe_axes()

    def paint(self, draw: Callable[[Any], object]) -> None:
        """Replace the last frame's moving artists with the ones that `draw` adds."""
        fig = self.figure
        canvas: Any = fig.canvas
        for artist in self._added():
            artist.remove()
        for ax in fig.axes:
            ax.containers.clear()
            ax.set_prop_cycle(None)
        draw(self.axes)
        if self._describe_axes() != self._frame:
            raise RuntimeError(
                "draw changed an Axes' limits, labels or title, which belong to the background. "
                "Set them in background (see redraw_on), or make the title with animated=True."
            )
        self.moving = self._animated + self._added()
        canvas.restore_region(self._pixels)
        for artist in sorted(self.moving, key=Artist.get_zorder):
            fig.draw_artist(artist)
        for legend in self._legends:
            canvas.restore_region(legend)

    def jpeg(self) -> bytes:
        """The frame. JPEG encodes five times faster than PNG, and 4:4:4 keeps lines crisp."""
        file = io.BytesIO()
        pixels(self.figure).save(file, "jpeg", quality=90, subsampling="4:4:4")
        return file.getvalue()

    def _artists(self) -> list[Artist]:
        fig = self.figure
        return [child for parent in [fig, *fig.axes] for child in parent.get_children()]

    def _added(self) -> list[Artist]:
        return [artist for artist in self._artists() if artist not in self._still]

    def _describe_axes(self) -> list[tuple]:
        titles = [
            artist.get_text()
            for artist in self._still
            if hasattr(artist, "get_text") and not artist.get_animated()
        ]
        views = [(*ax.viewLim.bounds, ax.get_xlabel(), ax.get_ylabel()) for ax in self.figure.axes]
        return [tuple(titles), *views]
