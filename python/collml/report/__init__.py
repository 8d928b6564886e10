"""One page of figures and tables from the logs of one run or of an ensemble."""

from collml.report.page import write_report

__all__ = ["write_report"]
