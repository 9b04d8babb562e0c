"""A report's structure, and writing it as one HTML file with its figures beside it."""

import base64
import contextlib
import dataclasses
import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import jinja2
import matplotlib.style
from matplotlib.figure import Figure

from arithjax.storage import replacing


class Table(NamedTuple):
    header: Sequence[str]
    rows: Sequence[Sequence[object]]


class Picture(NamedTuple):
    """``name`` is also that of its PNG file."""

    name: str
    figure: Figure
    caption: str


Part = str | Table | Picture  # A string is a paragraph of plain text.


@dataclasses.dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


@dataclasses.dataclass(frozen=True)
class Page:
    """``notices`` stand first: they say how far the numbers can be trusted."""

    title: str
    notices: Sequence[str]
    sections: Sequence[Section]


def standard_style() -> contextlib.AbstractContextManager[None]:
    """For making and writing a page. A user's own style may send every label through TeX."""
    return matplotlib.style.context("default")


def write_page(page: Page, path: Path, figure_folder: Path) -> None:
    images = {}
    for picture in (part for s in page.sections for part in s.parts if isinstance(part, Picture)):
        png = io.BytesIO()
        picture.figure.savefig(png, format="png")
        with replacing(figure_folder / f"{picture.name}.png") as file:
            file.write(png.getvalue())
        images[picture.name] = base64.b64encode(png.getvalue()).decode()
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("arithjax", "reports"), autoescape=True, trim_blocks=True
    )
    html = templates.get_template("page.html").render(page=page, images=images)
    with replacing(path) as file:
        file.write(html.encode(errors="replace"))  # A path need not be Unicode.
