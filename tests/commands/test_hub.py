"""The class server on loopback. Only the machine's accounts are replaced, by made-up ones."""

import json
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
import requests
import websocket
from jupyter_client.session import Session

from course_utils.resources import NOTEBOOKS

pytestmark = pytest.mark.needs("configurable-http-proxy")

REAL_CONFIG = Path(__file__).parents[2] / "hub" / "jupyterhub_config.py"
TEST_CONFIG = """
import grp, pwd, pamela

load_subconfig({real!r})


def check_password(name, password, **_):
    if password != name + "'s password":
        raise pamela.PAMError()


def groups(name, primary):
    with open("students.txt") as students:
        return [5000] if name in students.read().split() else []


from jupyterhub.auth import PAMAuthenticator

pamela.authenticate = check_password
pamela.check_account = lambda *args, **options: None
PAMAuthenticator._getgrnam = staticmethod(lambda name: grp.struct_group((name, "", 5000, [])))
PAMAuthenticator._getpwnam = staticmethod(lambda name: pwd.struct_passwd((name, "", 1, 1, *"abc")))
PAMAuthenticator._getgrouplist = staticmethod(groups)

c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {homes!r}
c.Spawner.args = ["--allow-root"]
c.JupyterHub.port, c.JupyterHub.hub_port = {ports[0]}, {ports[1]}
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
"""
COUNT_COMPILATIONS = """
import numba.core.event
from course_utils import RandomForest
with numba.core.event.install_recorder("numba:compile") as compilations:
    RandomForest(n_estimators=2).fit([[0], [1]], [0, 1]).predict([[0]])
print(len(compilations.buffer), numba.config.CACHE_DIR)
"""


@pytest.fixture
def hub(tmp_path, start_server, free_port):
    ports = [free_port() for _ in range(3)]
    homes = str(tmp_path / "{username}")
    config = TEST_CONFIG.format(real=str(REAL_CONFIG), homes=homes, ports=ports)
    (tmp_path / "jupyterhub_config.py").write_text(config)
    (tmp_path / "students.txt").write_text("ada bo")
    url = f"http://127.0.0.1:{ports[0]}"
    start_server([sys.executable, "-m", "jupyterhub"], f"is now running at {url}", cwd=tmp_path)
    return url


def log_in(hub, name, password=None):
    """A browser that has sent the login form, and the status that it got."""
    browser = requests.Session()
    browser.get(f"{hub}/hub/login")
    form = {"username": name, "password": password or f"{name}'s password"}
    form["_xsrf"] = browser.cookies["_xsrf"]
    return browser, browser.post(f"{hub}/hub/login", form).status_code


def xsrf(browser):
    return {"X-XSRFToken": browser.cookies.get("_xsrf", path="/user/ada/")}


def run_code(browser, server, code):
    """What the code prints in a new kernel on a student's server."""
    headers = xsrf(browser)
    kernel = browser.post(f"{server}/api/kernels", headers=headers).json()["id"]
    url = f"{server}/api/kernels/{kernel}/channels"
    cookies = browser.prepare_request(requests.Request("GET", url)).headers["Cookie"]
    address = url.replace("http", "ws", 1)
    with closing(
        websocket.create_connection(address, 120, cookie=cookies, header=headers)
    ) as socket:
        request = Session().msg("execute_request", {"code": code, "silent": False})
        socket.send(json.dumps(request | {"channel": "shell"}, default=str))
        while (reply := json.loads(socket.recv()))["msg_type"] != "stream":
            assert reply["msg_type"] != "error", reply["content"]
        return reply["content"]["text"]


def test_only_students_get_in_and_they_find_the_course_ready(hub, tmp_path):
    assert log_in(hub, "ada", "a guess")[1] == 403
    assert log_in(hub, "visitor")[1] == 403

    ada, status = log_in(hub, "ada")
    assert status == 200
    server, deadline = f"{hub}/user/ada", time.monotonic() + 240
    while not (page := ada.get(f"{hub}/hub/spawn")).url.startswith(server):
        assert time.monotonic() < deadline, (tmp_path / "server.log").read_text()
        time.sleep(0.5)
    assert "/lab/tree/00_start.ipynb" in page.url
    settings = f"{server}/lab/api/settings/@jupyterlab/notebook-extension:tracker"
    schema = ada.get(settings, headers=xsrf(ada)).json()["schema"]
    assert schema["properties"]["scrollPastEnd"]["default"] is False

    copies = {path.name for path in (tmp_path / "ada" / "tree-course-lessons").glob("*.ipynb")}
    assert copies == {path.name for path in NOTEBOOKS.glob("*.ipynb")}
    own_cache = tmp_path / "ada" / ".cache" / "tree-course"
    assert run_code(ada, server, COUNT_COMPILATIONS).strip() == f"0 {own_cache}"

    bo, status = log_in(hub, "bo")
    assert status == 200
    assert bo.get(f"{server}/lab").status_code == 403
    assert requests.get(f"{server}/api/contents").status_code == 403
    (tmp_path / "students.txt").write_text("ada")
    assert log_in(hub, "bo")[1] == 403
