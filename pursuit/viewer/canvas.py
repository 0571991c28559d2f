"""Smooth shapes and text for GIFs, in the page's light colours."""

from functools import cache, lru_cache

from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, ...]
Point = tuple[float, float]
_OVERSAMPLING = 2
_SHADES = 16


class Colours:
    CARD = 255, 255, 255
    SUNK = 238, 240, 243
    FOG = 230, 233, 238
    RULE = 211, 216, 224
    FAINT = 91, 101, 116
    INK = 26, 32, 43
    TESTED = 230, 159, 0
    TEAMMATE = 0, 114, 178
    PREY = 178, 58, 127
    RIGHT = 0, 122, 90
    FAULT = 194, 68, 0


def blend(ground: Colour, colour: Colour, share: float) -> Colour:
    return tuple(round(under + share * (over - under)) for under, over in zip(ground, colour))


@cache
def palette() -> Image.Image:
    """One palette for all frames, so that what stands still neither flickers nor takes space."""
    hues = Colours.INK, Colours.TEAMMATE, Colours.PREY, Colours.RIGHT, Colours.FAULT
    ramps = [(Colours.CARD, hue) for hue in hues]
    ramps += [(Colours.SUNK, Colours.TESTED), (Colours.TESTED, Colours.INK)]
    shades = [blend(*ramp, shade / _SHADES) for ramp in ramps for shade in range(1, _SHADES + 1)]
    greys = Colours.CARD, Colours.SUNK, Colours.FOG, Colours.RULE, Colours.FAINT
    image = Image.new("P", (1, 1))
    image.putpalette([channel for colour in (*greys, *shades) for channel in colour])
    return image


@lru_cache(maxsize=32)
def _font(size: float) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


class Canvas:
    """`width` by `height` units, of `scale` pixels each."""

    def __init__(self, width: int, height: int, scale: float) -> None:
        self._scale = scale * _OVERSAMPLING
        across, down = (round(side * scale) * _OVERSAMPLING for side in (width, height))
        self._image = Image.new("RGB", (across, down), Colours.CARD)
        self._pen = ImageDraw.Draw(self._image)

    def picture(self) -> Image.Image:
        return self._image.reduce(_OVERSAMPLING)

    def box(
        self,
        left: float,
        top: float,
        right: float,
        bottom: float,
        fill: Colour | None,
        outline: Colour | None = None,
        radius: float = 0,
    ) -> None:
        *corners, rounding, thickness = self._pixels(left, top, right, bottom, radius, 2)
        self._pen.rounded_rectangle(corners, rounding, fill, outline, thickness)

    def square(
        self,
        centre: Point,
        reach: float,
        fill: Colour | None,
        outline: Colour | None = None,
        radius: float = 0,
    ) -> None:
        x, y = centre
        self.box(x - reach, y - reach, x + reach, y + reach, fill, outline, radius)

    def disc(self, centre: Point, reach: float, fill: Colour) -> None:
        x, y = centre
        self._pen.ellipse(self._pixels(x - reach, y - reach, x + reach, y + reach), fill)

    def diamond(self, centre: Point, reach: float, fill: Colour) -> None:
        x, y = centre
        corners = self._pixels(x - reach, y, x, y - reach, x + reach, y, x, y + reach)
        self._pen.polygon(corners, fill)

    def line(self, x: float, y: float, to_x: float, to_y: float, colour: Colour) -> None:
        whole = [end - end % _OVERSAMPLING for end in self._pixels(x, y, to_x, to_y)]
        self._pen.line(whole, colour, _OVERSAMPLING)

    def text(
        self, at: Point, text: str, size: float, colour: Colour, anchor: str, width: float = 1000
    ) -> None:
        """On one line, and cut short if it is wider than `width`."""
        font, text = _font(size * self._scale), " ".join(text[:80].split())
        while font.getlength(text) > width * self._scale:
            text = text[:-4] + "..."
        x, y = self._pixels(*at)
        self._pen.text((x, y), text, colour, font, anchor)

    def _pixels(self, *units: float) -> list[int]:
        return [round(unit * self._scale) for unit in units]
