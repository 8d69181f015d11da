"""Starts the far side of the sandbox: `python -S boot.py MODULE IMPORT_PATH...`."""

import gc
import os
import sys

if __name__ == "__main__":
    # Imports leave no garbage to look for. Each `main` turns the collector on again.
    gc.disable()
    # An empty stand-in for the package, so that nothing but the sandbox's own modules is loaded.
    package = sys.modules["grader"] = type(sys)("grader")
    package.__path__ = [os.path.dirname(os.path.dirname(__file__))]  # noqa: PTH120
    module, *sys.path[:] = sys.argv[1:]
    __import__(f"grader.sandbox.{module}", fromlist=["main"]).main()
