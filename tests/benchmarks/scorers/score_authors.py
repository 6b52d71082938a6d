"""Stands in for the evaluation sets' scorer. It counts the pages that were answered."""

import json
import sys
from pathlib import Path

print(json.dumps({"pages": len(Path(sys.argv[2]).read_text().splitlines())}))
