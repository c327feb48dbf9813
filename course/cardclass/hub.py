"""On a JupyterHub a server is already running, and the lessons come from its Assignment List."""

import os


def on_a_hub() -> bool:
    # The hub sets this for each user's server, whose terminals and kernels inherit it.
    return "JUPYTERHUB_SERVICE_PREFIX" in os.environ
