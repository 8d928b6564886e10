"""What a run's log says about each body: what it is made of, where that came from, and when."""

from collml.history.history import History
from collml.history.records import LogError, LogWarning

__all__ = ["History", "LogError", "LogWarning"]
