import subprocess
import sys

from benchmarks.client import Visitor
from benchmarks.server import CHECKOUT, running_server


def python(*arguments):
    subprocess.run([sys.executable, *arguments], check=True)


def test_the_wheel_serves_its_templates_static_files_and_examples(tmp_path):
    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, CHECKOUT)
    [wheel] = tmp_path.glob("*.whl")
    site = tmp_path / "site"
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)

    # Were the checkout on the path instead, it would hide whatever the wheel lacks.
    launch = (
        f"import runpy, webapp; assert webapp.__file__.startswith({str(site)!r});"
        "runpy.run_path('bin/slopewise', run_name='__main__')"
    )
    with running_server(command=[sys.executable, "-c", launch], cwd=site) as server:
        visitor = Visitor(server.url)
        start = visitor.get("/")
        assets = start.find(r'"(/static/[^"]+)"')
        assert {visitor.get(asset).status for asset in assets} == {200}
        assert visitor.get("/manual/guide.md").find("<h1")
        examples = start.find(r'name="example" value="([^"]+)"')
        [action] = start.find(r'class="examples"[^>]* action="([^"]+)"')
        links = [visitor.post(action, example=each).headers["Location"] for each in examples]
        assert {visitor.get(link).status for link in links} == {200}
