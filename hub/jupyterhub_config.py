"""A class on one Linux machine. docs/classroom.md says how to run it."""

import os
import subprocess
import sys
from pathlib import Path

c = get_config()  # noqa: F821 (JupyterHub provides it)

# Only this machine can connect, until you put HTTPS in front.
c.JupyterHub.ip = "127.0.0.1"

# Students log in with their accounts on this machine, and only members of this group get in.
c.PAMAuthenticator.allowed_groups = {"students"}
# Otherwise a student who had once logged in would still get in after leaving the group.
c.Authenticator.allow_existing_users = False

# Compile the engine once, now. Each student's server starts with a copy, and with the lessons.
tree_course = [sys.executable, "-P", "-m", "course_utils.cli"]
compiled = str(Path(sys.prefix) / "share" / "tree-course" / "compiled")
environment = {**os.environ, "NUMBA_CACHE_DIR": compiled}
subprocess.run([*tree_course, "compile"], env=environment, umask=0o022, check=True)
c.Spawner.cmd = [*tree_course, "student", compiled]
c.Spawner.default_url = "/lab/tree/00_start.ipynb"

# A whole class logs in within the same minute.
c.Spawner.http_timeout = 300
