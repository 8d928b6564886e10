"""Store what each built-in model of the installed collml answers, for the tests to compare with.

Run it after a change that is meant to alter a model's answers, and commit the result.
"""

import json
from pathlib import Path

import collml

FOLDER = Path(__file__).resolve().parent.parent / "tests/runtime/reference"

if __name__ == "__main__":
    collisions = json.loads((FOLDER / "collisions.json").read_text())
    for model in collml.MODELS:
        rows = [collml.predict(model=model, **inputs)._asdict() for inputs in collisions]
        lines = (json.dumps({k: float(f"{v:.7g}") for k, v in row.items()}) for row in rows)
        (FOLDER / f"{model}.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
