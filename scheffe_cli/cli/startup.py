"""A quicker start for the commands that compute."""

import sys
from importlib.util import LazyLoader, find_spec, module_from_spec


def defer_unused_numpy() -> None:
    """scipy.special copies all of numpy's names, and so would spend a tenth of a small run on
    importing a Fortran wrapper and a test kit."""
    import numpy as np

    for name in ("f2py", "testing"):
        spec = None if f"numpy.{name}" in sys.modules else find_spec(f"numpy.{name}")
        if spec is not None and spec.loader is not None:
            spec.loader = LazyLoader(spec.loader)
            module = sys.modules[spec.name] = module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(np, name, module)
