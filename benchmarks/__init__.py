"""Measurements on the shared documents. Run each from the checkout, as `python -m benchmarks.NAME`."""

from pathlib import Path

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
LABELS = SHARED / "corpus" / "labels.jsonl"
CORPUS = SHARED / "corpus" / "docx"
