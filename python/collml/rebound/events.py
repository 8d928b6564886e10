"""The record of one collision, and the log file."""

import json
from pathlib import Path
from typing import NamedTuple


class Event(NamedTuple):
    """Masses and energy are in the simulation's units."""

    number: int  # counts on across restarts
    time: float
    target: str
    impactor: str
    m_target: float
    m_impactor: float
    v_ratio: float
    angle_deg: float
    model: str  # "merge" for a hit on the star or a giant, or by a massless particle
    regime: str
    extrapolated: bool
    xi: float
    xi_sigma: float
    p_runner: float
    m_largest: float
    m_second: float
    m_debris: float  # what became fragments or was removed
    fragments: int
    energy_change: float  # of the particles in the simulation

    def append_to(self, path: Path) -> None:
        """One JSON object a line."""
        with path.open("a", encoding="utf-8") as log:
            print(json.dumps(self._asdict()), file=log)
