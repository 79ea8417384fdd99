"""TocsinClient, as a package outside the checkout gets it: by a git URL and a version."""

import os
import re
import shutil
import subprocess

from server import CAMPUS, PROJECT, Server

IDENTITY = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]


def released_copy(folder):
    """A repository of the working tree's package, with a tag."""
    for name in "Sources", "Tests":
        shutil.copytree(PROJECT / name, folder / name)
    shutil.copy(PROJECT / "Package.swift", folder)
    for words in ["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message", "Release"], ["tag", "1.0.0"]:
        subprocess.run(["git", *IDENTITY, *words], cwd=folder, check=True)
    return folder.as_uri()


def swift_blocks(page):
    return re.findall(r"```swift\n(.*?)```", (PROJECT / "docs" / page).read_text(), re.DOTALL)


def test_an_app_and_its_backend_work_with_the_client_alone(tmp_path):
    app = shutil.copytree(PROJECT / "Tests/Outside/App", tmp_path / "App")
    portable = [block for block in swift_blocks("ios.md") if block.startswith("import Foundation\nimport TocsinClient")]
    assert portable
    for number, block in enumerate(portable):
        (app / f"Tests/Guide{number}.swift").write_text(block)

    with Server(tmp_path) as server:
        server.start(registration={"per_address": 10_000})
        server.call("POST /v1/places", CAMPUS | {"kind": "exit", "name": "North door"})
        environment = os.environ | {
            "TOCSIN_REPOSITORY": released_copy(tmp_path / "Tocsin"),
            "TOCSIN_URL": server.url,
            "TOCSIN_KEY": server.key,
            "MOCK_PUSHES": str(tmp_path / "mock.out"),
            # With no pkg-config files to find, none of the server's C libraries could be built against.
            "PKG_CONFIG_LIBDIR": str(tmp_path / "nothing"),
        }
        command = ["swift", "test", "--disable-xctest", "-Xswiftc", "-warnings-as-errors"]
        run = subprocess.run(command, cwd=app, env=environment, capture_output=True, text=True, timeout=900)

    assert run.returncode == 0, run.stdout[-6000:] + run.stderr[-3000:]
    assert re.search(r"Test run with [1-9]\d* tests .* passed", run.stdout)
    built = {module.stem for module in app.glob(".build/debug/Modules/Tocsin*.swiftmodule")}
    assert built == {"TocsinClient"}


def test_the_guides_code_for_apples_frameworks_is_well_formed():
    blocks = [block for block in swift_blocks("ios.md") if "import UserNotifications" in block]
    assert blocks
    for block in blocks:
        subprocess.run(["swiftc", "-parse", "-parse-as-library", "-"], input=block, text=True, check=True)
