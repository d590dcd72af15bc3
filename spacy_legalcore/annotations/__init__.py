"""The Doc's layout, with a file for each kind of annotation. Importing it registers the extensions.

Everything lives in span groups, so it survives a default DocBin.
"""

from . import causes, copying, duty_quantities, mention_readings  # noqa: F401
