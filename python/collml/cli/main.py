"""Finds the subcommand, runs it, and turns known errors into one line."""

import argparse
import importlib
import signal
import sys

import collml

# Each is a module of this package with `add_arguments(parser)` and `run(arguments)`. Only the one
# in use is imported, since most need the training stack.
COMMANDS = {
    "predict": "predict outcomes for a table or one collision",
    "config": "print the flags that link C and Fortran programs",
    "data": "download the public SPH tables",
    "train": "train a model on SPH runs",
    "evaluate": "score models side by side",
    "compile": "build a drop-in library from a trained model",
    "suggest": "propose the next SPH simulations to run",
    "reproduce": "rebuild the tables and figures of Valencia et al. 2019",
    "plot": "draw outcome and uncertainty maps",
    "patch": "add collml to your copy of Mercury or Swiftest",
    "report": "write the history of a run, or of an ensemble, as a web page",
}


def _dispatch(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="collml", description=collml.__doc__)
    parser.add_argument("--version", action="version", version=f"collml {collml.__version__}")
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if argv[:1] == [name]:
            try:
                command = importlib.import_module(f"collml.cli.{name}")
            except ModuleNotFoundError as error:
                raise collml.CollmlError(
                    f"`collml {name}` needs {error.name}; install collml with its [train] extra"
                ) from None
            command.add_arguments(subparser)
            subparser.set_defaults(run=command.run)
    arguments = parser.parse_args(argv)
    arguments.run(arguments)


def main(argv: list[str] | None = None) -> int:
    try:
        _dispatch(sys.argv[1:] if argv is None else argv)
    except BrokenPipeError:
        sys.stdout = None
        return 128 + signal.SIGPIPE
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except (collml.CollmlError, OSError) as error:
        print(f"collml: {error}", file=sys.stderr)
        return 1
    return 0
