import dataclasses
import inspect
import re
import tomllib
from pathlib import Path

import pyarrow as pa
import pytest

import dateline
from dateline.cli import build_parser
from schemas.catalog import PUBLIC_TABLES
from schemas.table import sql_type

HERE = Path(__file__).parent
PROMISED = tomllib.loads((HERE / "surface.toml").read_text())


@pytest.mark.parametrize("command", PROMISED["flags"])
def test_flags(command, capsys):
    with pytest.raises(SystemExit):
        build_parser(command).parse_args([command, "--help"])
    offered = re.findall(r"--[a-z-]+", capsys.readouterr().out)
    assert set(PROMISED["flags"][command].split()) <= set(offered)


@pytest.mark.parametrize("name", PROMISED["parameters"])
def test_functions_and_classes(name):
    in_order, _, by_name = (part.split() for part in PROMISED["parameters"][name].partition("*"))
    signature = inspect.signature(getattr(dateline, name))
    bound = signature.bind(*in_order, **{each: each for each in by_name})
    assert list(bound.arguments) == list(bound.arguments.values())


@pytest.mark.parametrize("name", PROMISED["fields"])
def test_results(name):
    offered = {field.name for field in dataclasses.fields(getattr(dateline, name))}
    assert set(PROMISED["fields"][name].split()) <= offered


def fields(name, kind):
    if pa.types.is_list(kind):
        return fields(f"{name}[]", kind.value_type)
    if pa.types.is_struct(kind):
        return {each for field in kind for each in fields(f"{name}.{field.name}", field.type)}
    return {f"{name}:{sql_type(kind)}"}


@pytest.mark.parametrize("name", PROMISED["columns"])
def test_columns(name):
    declared = (fields(column.name, column.type) for column in PUBLIC_TABLES[name].columns)
    assert set(PROMISED["columns"][name].split()) <= set().union(*declared)


@pytest.mark.parametrize(
    "name", ["run", "ingest", "extract", "links", "group", "date", "context", "index"]
)
def test_scripts_for_spark_submit(name):
    assert f'script("{name}")' in (HERE.parents[1] / "jobs" / f"{name}.py").read_text()
