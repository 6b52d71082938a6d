import pytest

from jobs.engine.java import require_java
from jobs.warehouse.errors import DatelineError


@pytest.fixture
def install_java(tmp_path, monkeypatch):
    def install(version):
        java = tmp_path / "bin" / "java"
        java.parent.mkdir()
        java.write_text(f"#!/bin/sh\necho 'openjdk version \"{version}\"' >&2\n")
        java.chmod(0o755)
        monkeypatch.setenv("JAVA_HOME", str(tmp_path))

    return install


@pytest.mark.parametrize(
    ("java", "spark", "problem"),
    [
        ("1.8.0_402", "3.5.3", "is Java 8"),
        ("21.0.4", "3.5.3", "too new for Spark 3.5.3"),
        ("25", "4.1.0", "too new for Spark 4.1.0"),
    ],
)
def test_a_java_that_spark_cannot_use_is_refused(install_java, java, spark, problem):
    install_java(java)
    with pytest.raises(DatelineError, match=rf"(?s){problem}.*Install Java 17,"):
        require_java(spark)


@pytest.mark.parametrize(
    ("java", "spark"), [("17.0.15", "3.5.3"), ("21", "4.0.1"), ("25", "4.3.0")]
)
def test_a_java_that_spark_supports_is_taken(install_java, java, spark):
    install_java(java)
    require_java(spark)
