import json
import re
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest

from dateline.cli import build_parser, main
from jobs.pipeline.arguments import given_options, options_from
from tests.archives import http, record
from tests.udfs.extract.pages import STORY, URL, article, paragraphs
from tests.warehouses import rows

[EXAMPLE] = re.findall(
    r"```toml\n(.*?)```",
    (Path(__file__).parents[3] / "docs/reference/config.md").read_text("utf-8"),
    re.S,
)
PROMO = "Season tickets are on sale at the harbour office until the end of the month."
PAGE = article(
    paragraphs(STORY) + f'<p class="promo">{PROMO}</p>',
    after='<footer><span class="filed">2 March 2021 23:15</span></footer>',
)


@pytest.fixture
def config(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "dateline.toml").write_bytes(text.encode(encoding))
        return str(tmp_path / "dateline.toml")

    return write


def parsed(*words):
    return given_options(words[0], build_parser(words[0]).parse_args(words))


def test_the_file_gives_the_same_options_as_the_command_line(config):
    args = parsed("run", "--config", config(EXAMPLE))
    words = ["--warehouse=news", "--min-overlap=0.8", "--conf=spark.driver.memory=8g"]
    typed = parsed("run", "crawls/2024/*.warc.gz", "--skip-unreadable", *words)
    assert replace(args, rules=None) == typed
    named = {"min_overlap": 0.8, "skip_unreadable": True, "conf": {"spark.driver.memory": "8g"}}
    assert options_from("run", named | {"warehouse": Path("news"), "inputs": typed.inputs}) == typed
    assert args.rules["harbour.example"]["drop"] == ".promo, aside"
    assert parsed("ingest", "--config", config(EXAMPLE)).inputs == args.inputs


def test_the_command_line_wins_wherever_it_names_the_file(config):
    path = config('warehouse = "a"\ninputs = "x"\nuntil = "group"\nconf = ["k=1", "j=1"]')
    args = parsed("run", "y", "--until", "index", "--config", path, "--conf", "k=2")
    assert (args.warehouse, args.inputs, args.until) == ("a", ["y"], "index")
    assert dict(args.conf) == {"k": "2", "j": "1"}


@pytest.mark.parametrize("stages", [("group", "index"), ("index", "group")])
def test_rebuild_given_twice_takes_the_earlier_stage(stages):
    words = (f"--rebuild={stage}" for stage in stages)
    assert parsed("run", "--warehouse=w", *words).first_rebuilt == "group"


def test_a_stage_takes_only_its_own_options_from_the_file(config):
    options = parsed("extract", "--config", config(f'rebuild = "date"\n{EXAMPLE}'))
    assert (options.inputs, options.rebuild, options.settings) == ((), (), {})


def test_an_untidy_file_gives_the_same_options(config):
    text = "warehouse = 'a'\r\nno_rewrites = true\r\nconf.spark.x = true\r\n"
    text += "[sites.WWW.Harbour.example]\r\nbody = [' p ']\r\n"
    text += "[sites.'https://港.example/']\r\ndrop = 'i'"
    args = parsed("run", "--config", config(text, "utf-8-sig"))
    assert (args.rewrites, args.conf) == (False, {"spark.x": "true"})
    assert args.rules == {"harbour.example": {"body": "p"}, "xn--j6w.example": {"drop": "i"}}


def test_all_mistakes_are_reported_together(config, capsys):
    text = """
        min-overlp = 0.5
        min_overlap = 7
        until = "end"
        skip-unreadable = "yes"
        column = ["body=x", "url=u", "html"]
        batch = ["a"]
        [sites."a.example"]
        body = "a[href"
        titel = "h1"
        date = 3
        zone = "Europe/Londn"
        [sites."blog.a.example"]
        zone = "UTC"
        [sites."a.example/news"]
        drop = ["p", "//div"]
        [sites."www.a.example"]
        title = "h1"
    """
    assert main(["run", "--config", config(text)]) == 2
    heading, *lines = capsys.readouterr().err.splitlines()
    assert heading.endswith("has 15 mistakes:")
    assert len(lines) == 15
    assert "  min-overlp: no such option. Did you mean min-overlap?" in lines
    assert '  sites."a.example".titel: no such rule. Did you mean title?' in lines


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("until = group", "utf-8", "not valid TOML: Invalid value (at line 1"),
        ('until = "group"', "utf-16", "Save it as UTF-8"),
        ("sites = 3", "utf-8", "needs a table of its own"),
        ('[sites]\nbody = "p"', "utf-8", "needs a table of its own"),
        ('[[sites."a.example"]]\nbody = "p"', "utf-8", "needs a table of its own"),
    ],
)
def test_a_file_that_cannot_be_used_names_the_cause(config, capsys, text, encoding, cause):
    assert main(["run", "--config", config(text, encoding)]) == 2
    assert cause in capsys.readouterr().err


def test_inspect_shows_a_rules_effect(config, tmp_path, capsys):
    (tmp_path / "ferry.html").write_text(PAGE, encoding="utf-8")
    words = ["inspect", str(tmp_path / "ferry.html"), "--config", config(EXAMPLE)]
    assert main([*words, "--url", URL]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert "  title   0  h1.headline" in lines
    assert "  zone       Europe/London, which gives 2021-03-02T23:15:00+00:00" in lines
    assert "  published_date: 2021-03-03 -> 2021-03-02" in lines
    assert f"  - {PROMO}" in lines
    assert main([*words, "--url", "https://other.example/"]) == 0
    assert "No rule is for this address" in capsys.readouterr().out
    assert main(words) == 2


def test_a_changed_rule_redoes_only_its_site(dateline, config, tmp_path, capsys):
    page = PAGE.replace("Season tickets", '<a href="/tickets">Season tickets</a>').encode()
    urls = (URL, "https://island.example/ferry")
    crawl, warehouse = tmp_path / "crawl.warc", tmp_path / "warehouse"
    crawl.write_bytes(b"".join(record("response", url, http(page)) for url in urls))

    def run(*words):
        """Returns the rows that each stage of this run took in."""
        dateline(*words, "--warehouse", warehouse)
        runs = sorted(rows(warehouse, "runs"), key=lambda row: row["started_at"])
        return {row["stage"]: row["rows_in"] for row in runs if row["run_id"] == runs[-1]["run_id"]}

    def ticket_links():
        return {row["target"] for row in rows(warehouse, "links") if "tickets" in row["target"]}

    run("run", crawl, "--until", "links")
    assert len(ticket_links()) == 2
    rule = '[sites."harbour.example"]\ndrop = ".promo"\ndate = ".filed"\n'
    assert run("run", "--until", "links", "--config", config(rule))["extract"] == 1
    assert ticket_links() == {"https://island.example/tickets"}

    zoned = config(rule + 'zone = "Asia/Tokyo"')
    assert list(run("run", "--until", "date", "--config", zoned)) == ["group", "date"]
    articles = {row["site"]: row for row in rows(warehouse, "articles")}
    ruled, other = articles["harbour.example"], articles["island.example"]
    assert (ruled["published_date"], ruled["inferred_offset"]) == (date(2021, 3, 2), 540)
    assert (other["published_date"], other["inferred_offset"]) == (date(2021, 3, 3), None)
    assert (PROMO in ruled["text"], PROMO in other["text"]) == (False, True)

    dateline("run", "--until", "date", "--warehouse", warehouse)  # keeps the rules
    assert len(rows(warehouse, "runs")) == 7
    assert run("extract", "--config", config("")) == {"extract": 1}
    assert all(PROMO in row["text"] for row in rows(warehouse, "pages"))
    capsys.readouterr()
    dateline("status", "--json", "--warehouse", warehouse)
    assert "date" in json.loads(capsys.readouterr().out)["pending"]
