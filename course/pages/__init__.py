"""The pages that the commands write, as Jinja templates. Whatever is put into one stays text."""

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader("course", "pages"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(template: str, **values: object) -> str:
    """Return a filled-in template."""
    return _TEMPLATES.get_template(template).render(values)
