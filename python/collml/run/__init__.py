"""The run layer: names, compositions, ledgers, the log and restarts, for any host."""

from collml.run.events import Event, Masses
from collml.run.handle import Run
from collml.run.ledger import Ledger

__all__ = ["Event", "Ledger", "Masses", "Run"]
