"""The earlier name of `cardclass.assignments`, from which private checks import a program."""

import sys
from importlib import import_module

from cardclass import catalog

for _name in map(catalog.python_name, catalog.LESSONS):
    _package = import_module(f"cardclass.assignments.{_name}")
    sys.modules[f"{__name__}.{_name}"] = globals()[_name] = _package
