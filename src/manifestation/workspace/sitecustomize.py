# Python runs this as it starts, after the environment's editable installs have named the user's checkout.
# It makes them name the workspace. CHECKOUT and WORKSPACE are defined above when the file is written.
import os
import sys


def moved(path):
    real = os.path.realpath(path)
    if not os.path.isabs(path) or not (real + os.sep).startswith(CHECKOUT + os.sep):
        return path
    target = WORKSPACE + real[len(CHECKOUT):]
    # An environment in the checkout that was not copied, such as one of tox's, stays in use.
    in_environment = (real + os.sep).startswith(os.path.realpath(sys.prefix) + os.sep)
    return path if in_environment and not os.path.exists(target) else target


def move_all(paths):
    for name, value in list(paths.items()):
        paths[name] = [moved(path) for path in value] if isinstance(value, list) else moved(value)


here = os.path.dirname(os.path.abspath(__file__))
sys.path[:] = [moved(path) for path in sys.path if os.path.abspath(path) != here]

# The import hooks of setuptools, then that of the "editables" library, which Hatch and PDM use.
for name, module in list(sys.modules.items()):
    if name.startswith("__editable__"):
        move_all(getattr(module, "MAPPING", {}))
        move_all(getattr(module, "NAMESPACES", {}))
for finder in sys.meta_path:
    move_all(getattr(finder, "_redirections", {}))

# This file hides any other of its name, which must run too.
ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = ours
