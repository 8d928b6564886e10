"""Collisions in REBOUND 5: `handler = collml.rebound.attach(sim)`."""

from collml.rebound.attaching import attach
from collml.rebound.events import Event
from collml.rebound.handler import Handler

__all__ = ["Event", "Handler", "attach"]
