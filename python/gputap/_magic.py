"""The cell magic %%gputap."""

from __future__ import annotations

import ast
import warnings
from types import CodeType
from typing import Any

from IPython.core import magic_arguments
from IPython.core.magic import Magics, cell_magic, magics_class
from IPython.display import display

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


@magics_class
class ProfileMagics(Magics):
    @magic_arguments.magic_arguments()
    @magic_arguments.argument("name", nargs="?", help="keep the profile in this variable")
    @magic_arguments.argument("-o", "--output", metavar="DIR", help="keep it in this directory")
    @magic_arguments.argument("--sample", metavar="HZ", type=int, help="samples a second")
    @magic_arguments.argument("--text", action="store_true", help="show only the summary, as text")
    @cell_magic
    def gputap(self, line: str, cell: str) -> Any:
        """Profiles this cell, and shows the report beneath it."""
        shell: Any = self.shell
        arguments = magic_arguments.parse_argstring(self.gputap, line)
        if arguments.name and not arguments.name.isidentifier():
            raise magic_arguments.UsageError(f"{arguments.name} is not the name of a variable")
        number = len(shell.history_manager.input_hist_raw) - 1
        statements, last_expression = _compiled(shell, cell, number)
        output = arguments.output and arguments.output.strip("'\"")
        with profile(output, name=f"Cell {number}", sample=arguments.sample) as result:
            if arguments.name:
                shell.user_ns[arguments.name] = result
            exec(statements, shell.user_global_ns, shell.user_ns)
            value = eval(last_expression, shell.user_global_ns, shell.user_ns)
        if arguments.text:
            print(result)
        else:
            display(result)
        return value
