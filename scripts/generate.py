"""Rebuild csrc/generated from the bundles in models/. Needs collml[train] installed."""

from pathlib import Path

from collml.bundle import Bundle
from collml.codegen.model_source import model_source

ROOT = Path(__file__).resolve().parent.parent

for bundle in sorted(ROOT.glob("models/*.json")):
    source = model_source(Bundle.load(bundle), bundle.stem)
    (ROOT / "csrc/generated" / f"{bundle.stem}.c").write_text(source)
