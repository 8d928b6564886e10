"""Collisions in REBOUND 5: `handler = collml.rebound.attach(sim)`."""

from collml.rebound.attaching import attach, bodies, forget
from collml.rebound.handler import Handler
from collml.run import Event

__all__ = ["Event", "Handler", "attach", "bodies", "forget"]
