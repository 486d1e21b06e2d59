"""The tarball, the installed tree and the Debian package, each without the source."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from manual import NAMES
from recipes import recipe
from support import BUILD, ROOT, SANITIZED, run

CHECKOUT = not subprocess.run(["git", "ls-files"], cwd=ROOT, capture_output=True).returncode

pytestmark = [
    pytest.mark.skipif(SANITIZED, reason="what is shipped is the ordinary build"),
    pytest.mark.skipif(not CHECKOUT, reason="a tarball is made from a git checkout"),
]


def make(folder, *args, **options):
    return recipe("make", "-s", "-C", folder, "BUILD=build", *args, **options)


def files(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def tarball(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    make(ROOT, "dist", f"BUILD={folder}")
    (made,) = folder.glob("*.tar.gz")
    return made


def unpack(tarball, folder):
    recipe("tar", "-xzf", tarball, "-C", folder)
    return folder / tarball.name.removesuffix(".tar.gz")


@pytest.fixture(scope="module")
def shipped(tarball, tmp_path_factory):
    """A folder with what was made from the tarball, whose tree is then removed."""
    folder = tmp_path_factory.mktemp("shipped")
    tree = unpack(tarball, folder)
    # Compiling again would take longer than all the other tests here.
    shutil.copytree(BUILD / "obj", tree / "build/obj")
    now = time.time()
    for path in (tree / "build").rglob("*.o"):
        os.utime(path, (now, now))
    make(tree, "install", "PREFIX=~/my programs", env={"HOME": folder})
    if shutil.which("dpkg-deb"):
        make(tree, "deb", umask=0o077)
        shutil.move(next(tree.glob("build/*.deb")), folder / "made.deb")
    shutil.rmtree(tree)
    return folder


@pytest.fixture(scope="module")
def package(shipped):
    if not shutil.which("dpkg-deb"):
        pytest.skip("no dpkg-deb")
    recipe("dpkg-deb", "--extract", shipped / "made.deb", shipped / "package")
    return shipped / "made.deb"


def check_audit(prefix, cache):
    example = prefix / "share/doc/cite-tools/examples/first-audit"
    options = ["--cache", cache, "--offline", "--sources", "sources.jsonl", "report.md"]
    env = {"PATH": f"{prefix}/bin:/usr/bin:/bin"}
    shown = recipe("cite-audit", "--html", cache / "page.html", *options, cwd=example, env=env).text
    assert "the source says 470 watts, the claim 740 watts" in shown
    assert "Link works" in shown
    assert "470 watts" in (cache / "page.html").read_text()


def test_the_tarball_is_named_for_the_version_and_holds_every_source(tarball, tmp_path):
    version = run("cite-extract", "--version").text.split()[2]
    assert tarball.name == f"cite-tools-{version}.tar.gz"
    tree = unpack(tarball, tmp_path)
    for folder in (".ci", "cmd", "completions", "lib", "man"):
        assert files(tree / folder) == files(ROOT / folder)
    assert not (tree / "build").exists()


def test_the_installed_tree_audits_the_example(shipped, tmp_path):
    check_audit(shipped / "my programs", tmp_path)


def test_each_program_comes_with_its_manual_and_completions(shipped):
    installed = files(shipped / "my programs")
    for name in NAMES:
        assert f"bin/{name}" in installed
        assert f"share/man/man1/{name}.1" in installed
        assert f"share/bash-completion/completions/{name}" in installed
        assert f"share/fish/vendor_completions.d/{name}.fish" in installed
    assert {"share/zsh/site-functions/_cite-tools", "share/man/man5/cite-records.5"} <= installed
    examples = recipe("git", "ls-files", "examples", ":!*.gitignore", cwd=ROOT).text.split()
    assert {f"share/doc/cite-tools/{example}" for example in examples} <= installed


def test_uninstall_removes_ours_and_nothing_else(shipped, tmp_path):
    shutil.copytree(shipped / "my programs", tmp_path / "opt")
    (tmp_path / "opt/bin/cite-mine").touch()
    make(ROOT, "uninstall", f"DESTDIR={tmp_path}", "PREFIX=/opt")
    assert files(tmp_path) == {"opt/bin/cite-mine"}
    assert not (tmp_path / "opt/share/doc/cite-tools").exists()


def test_the_package_audits_the_example(package, tmp_path):
    check_audit(package.parent / "package/usr", tmp_path)


def test_all_may_read_the_package_and_root_owns_it(package):
    for entry in recipe("dpkg-deb", "--contents", package).text.splitlines():
        assert entry[1:].startswith(("rwxr-xr-x root/root", "rw-r--r-- root/root"))


def test_the_package_depends_on_each_library_that_a_program_loads(package):
    field = recipe("dpkg-deb", "--field", package, "Depends").text
    depends = {each.split()[0] for each in field.split(",")}
    assert {"ca-certificates", "poppler-utils"} <= depends
    provided = {Path(path).name for path in recipe("dpkg", "-L", *depends).text.splitlines()}
    compiled = [package.parent / "package/usr/bin" / c.stem for c in ROOT.glob("cmd/*.c")]
    headers = recipe("objdump", "-p", *compiled).text.splitlines()
    needed = {line.split()[1] for line in headers if line.split()[:1] == ["NEEDED"]}
    assert "libjq.so.1" in needed
    assert needed <= provided
