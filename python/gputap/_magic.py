"""The cell magic %%gputap."""

from __future__ import annotations

import argparse
import ast
import shlex
import warnings
from types import CodeType
from typing import Any, NoReturn

from IPython.core.error import UsageError

from gputap import _cells
from gputap._block import profile
from gputap._command import ProfileWarning

# The report beneath the cell has the same diagnoses.
warnings.filterwarnings("ignore", category=ProfileWarning, module=__name__)


def _compiled(shell: Any, cell: str, number: int) -> tuple[CodeType, CodeType]:
    """The cell's statements, and its last expression, whose value a notebook shows."""
    # The first line stands for the magic's own, so that line numbers are those on the screen.
    source = (
        "# %%gputap\n" + "\n" * (len(cell) - len(cell.lstrip("\n"))) + shell.transform_cell(cell)
    )
    name = shell.compile.cache(source, number)
    _cells.numbers_by_name[name] = number
    tree = shell.transform_ast(shell.compile.ast_parse(source, name))
    last: ast.expr = ast.Constant(None)
    if tree.body and isinstance(tree.body[-1], ast.Expr) and not source.rstrip().endswith(";"):
        last = tree.body.pop().value
    value = ast.fix_missing_locations(ast.Expression(last))
    return shell.compile(tree, name, "exec"), shell.compile(value, name, "eval")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}\n{self.format_usage()}")


def _parse(line: str) -> argparse.Namespace:
    parser = _Parser("%%gputap", add_help=False)
    parser.add_argument("name", nargs="?")
    parser.add_argument("-o", "--output", metavar="DIR")
    parser.add_argument("--sample", metavar="HZ", type=int)
    parser.add_argument("--text", action="store_true")
    arguments = parser.parse_args(shlex.split(line, comments=True))
    if arguments.name and not arguments.name.isidentifier():
        parser.error(f"{arguments.name} is not the name of a variable")
    return arguments


def profile_cell(line: str, cell: str) -> Any:
    """Profiles this cell, and shows the report beneath it.

    %%gputap [NAME] [-o DIR] [--sample HZ] [--text]

    NAME is a variable and DIR a directory to keep the profile in. --sample sets the samples a
    second, and --text shows only the summary.
    """
    shell = _cells.running_shell()
    arguments = _parse(line)
    number = len(shell.history_manager.input_hist_raw) - 1
    statements, last_expression = _compiled(shell, cell, number)
    with profile(arguments.output, name=f"Cell {number}", sample=arguments.sample) as result:
        if arguments.name:
            shell.user_ns[arguments.name] = result
        exec(statements, shell.user_global_ns, shell.user_ns)
        value = eval(last_expression, shell.user_global_ns, shell.user_ns)
    if arguments.text:
        print(result)
    else:
        shell.display_pub.publish(*shell.display_formatter.format(result))
    return value
