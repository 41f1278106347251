import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";
import { checkCalls } from "../support/link.ts";

test("to send a task is to call it", () =>
  checkCalls(`
    #- jobs.py
    import celery, dramatiq, rq
    app = celery.Celery()
    @app.task(bind=True)
    def mail(self): ...  # def: mail
    @dramatiq.actor
    def resize(): ...  # def: resize
    def plain(): ...  # def: plain
    def use(queue: rq.Queue):
        mail.delay()  # calls: mail
        app.send_task("jobs.mail")  # calls: mail
        resize.send()  # calls: resize
        queue.enqueue(plain)  # calls: plain
        plain.delay()  # calls: unresolved
  `));

test("named tasks, commands and signals are tied to what sends them", async () => {
  const { entries, events } = await wired(`
    #- app.py
    import blinker, celery, click, flask
    from click.testing import CliRunner
    @celery.shared_task(name="mail")
    def send_mail(): ...
    @click.group()
    def cli(): ...
    @cli.command()
    def add_user(): ...
    @flask.Flask("app").cli.command("seed")
    def fill(): ...
    paid = blinker.Namespace().signal("paid")
    @paid.connect
    def thank(sender): ...
    def use():
        celery.current_app.send_task("mail")
        CliRunner().invoke(cli, ["add-user", "--all"])
        paid.send()
  `);
  expect(entries).toEqual([
    "add_user: a command",
    "cli: a command",
    "fill: a command",
    "send_mail: a task",
    "thank: receives a signal",
  ]);
  expect(events).toEqual([
    ...["add-user -> add_user", "cli -> cli", "mail -> send_mail", "paid -> thank", "seed -> fill"],
    ...["use -> add-user", "use -> mail", "use -> paid"],
  ]);
});

const PLUGINS = `
    #- conftest.py
    pytest_plugins = ["support.baskets"]
    def pytest_configure(config): ...
    #- support/baskets.py
    import pytest
    class Basket:
        def total(self): ...  # def: total
    @pytest.fixture
    def basket(): return Basket()
    @pytest.fixture(autouse=True)
    def clean(): ...
    def pytest_addoption(parser): ...
    #- shipped.py
    import pytest
    @pytest.fixture
    def full(): ...  # def: full
    #- other.py
    def pytest_helper(): ...
    #- pyproject.toml
    [project.entry-points.pytest11]
    shop = "shipped"
    #- test_basket.py
    def test_empty(basket): basket.total()  # calls: total
    def test_full(full): ...  # uses: full
`;

test("pytest's plug-ins give fixtures and hooks", async () => {
  await checkCalls(PLUGINS);
  const { entries, events } = await wired(PLUGINS);
  expect(entries).toEqual([
    "pytest_addoption: read by pytest",
    "pytest_configure: read by pytest",
    "pytest_plugins: read by pytest",
    "shipped.py: a plug-in of pytest11",
  ]);
  expect(events).toEqual(["conftest.py -> the plug-ins of conftest.py", "the plug-ins of conftest.py -> clean"]);
});
