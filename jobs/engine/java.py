"""Whether the Java at hand can run this Spark, which would fail late and obscurely."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from jobs.warehouse.errors import DatelineError

# The one version that every supported Spark runs on.
MIN_JAVA = 17
# On a newer Java, Spark 3.5's Arrow cannot allocate memory, and Hadoop 3.4 cannot name the user.
_FIRST_TOO_NEW = {"3.5": 21, "4.0": 24, "4.1": 24}
_INSTALL_JAVA = (
    f"Install Java {MIN_JAVA}, and put it on PATH or set JAVA_HOME:\n"
    f"  Debian, Ubuntu:  sudo apt install openjdk-{MIN_JAVA}-jre-headless\n"
    f"  macOS:           brew install --cask temurin@{MIN_JAVA}\n"
    f"  conda:           conda install -c conda-forge openjdk={MIN_JAVA}"
)


def require_java(spark_version: str) -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=str(Path(home, "bin")) if home else None)
    if java is None:
        where = f"in JAVA_HOME ({home})" if home else "on PATH"
        raise DatelineError(f"Spark needs Java, and there is none {where}.\n{_INSTALL_JAVA}")
    said = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    version = re.search(r'version "(?:1\.)?(\d+)', said)
    if version is None or int(version[1]) < MIN_JAVA:
        found = f"is Java {version[1]}" if version else "does not run"
        raise DatelineError(f"Spark needs Java {MIN_JAVA}, and {java} {found}.\n{_INSTALL_JAVA}")
    too_new = _FIRST_TOO_NEW.get(".".join(spark_version.split(".")[:2]))
    if too_new and int(version[1]) >= too_new:
        raise DatelineError(
            f"{java} is Java {version[1]}, which is too new for Spark {spark_version}.\n"
            f"{_INSTALL_JAVA}"
        )
