import json
import os
import sys

import requests


def test_lab_opens_the_copies_behind_a_token_with_the_slide_settings(
    tmp_path, start_server, free_port
):
    folder, config, runtime = tmp_path / "my lessons", tmp_path / "config", tmp_path / "runtime"
    theirs = config / "lab/user-settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    theirs.parent.mkdir(parents=True)
    theirs.write_text('{"recordTiming": true}')
    port = free_port()
    options = ["--no-browser", "--allow-root", "--port", str(port), "--folder", folder]
    start_server(
        [sys.executable, "-m", "course_utils.cli", *options],
        ready="is running at",
        env=os.environ | {"JUPYTER_CONFIG_DIR": str(config), "JUPYTER_RUNTIME_DIR": str(runtime)},
    )
    url = f"http://localhost:{port}"
    assert requests.get(f"{url}/api/contents").status_code == 403

    server = json.loads(next(runtime.glob("jpserver-*.json")).read_text())
    assert server["hostname"] == "localhost" and len(server["token"]) >= 32
    assert server["root_dir"] == str(folder)

    def get(path):
        return requests.get(url + path, headers={"Authorization": f"token {server['token']}"})

    assert get("/").url.partition("?")[0] == f"{url}/lab/tree/00_start.ipynb"
    assert get("/api/contents/00_start.ipynb").ok
    notebook = get("/lab/api/settings/@jupyterlab/notebook-extension:tracker").json()
    assert notebook["schema"]["properties"]["scrollPastEnd"]["default"] is False
    assert notebook["settings"] == {"recordTiming": True}
    news = get("/lab/api/settings/@jupyterlab/apputils-extension:notification").json()
    assert news["schema"]["properties"]["fetchNews"]["default"] == "false"
    assert "@deathbeds/jupyterlab-deck" in get("/lab").text
    assert [path for path in config.rglob("*settings*") if path.is_file()] == [theirs]
    assert theirs.read_text() == '{"recordTiming": true}'
