"""Showing a recording: as a page, as a GIF, or live while it is being made."""

from pursuit.viewer.gif import write_gif
from pursuit.viewer.live import LiveView
from pursuit.viewer.page import write_page

__all__ = ["LiveView", "write_gif", "write_page"]
