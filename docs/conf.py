"""Settings of the manual's site: `tox -e docs` builds it."""

import sys
from importlib.metadata import version as installed_version
from pathlib import Path

from pygments.lexers import TextLexer

sys.path.insert(0, str(Path(__file__).parent))
from reference_pages import fill_in

project = "massbench"
release = installed_version("massbench")
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
html_theme = "furo"
html_show_copyright = False
myst_heading_anchors = 3
default_role = "code"
autodoc_typehints = "none"  # the docstrings give the types in words
autodoc_member_order = "bysource"
napoleon_google_docstring = False
napoleon_custom_sections = [("Attributes", "params_style")]


def setup(app):
    app.add_lexer("csv", TextLexer)
    app.connect("source-read", fill_in)
