"""Mutation testing of the kernel: `python tests/mutation/run.py [MODULE...]`.

Each mutant is one small change to one module, loaded in a forked process, so no file is touched.
Besides changing operators and constants, it deletes each check in turn, which the ready-made tools
do not. A survivor must be listed in `equivalent.toml` with its reason.
"""

import ast
import copy
import importlib
import importlib.machinery
import multiprocessing
import os
import resource
import signal
import sys
import tomllib
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parents[1]
KERNEL = TESTS.parent / "proofs_check" / "kernel"
OPERATORS = {
    ast.Lt: [ast.LtE], ast.LtE: [ast.Lt], ast.Gt: [ast.GtE], ast.GtE: [ast.Gt],
    ast.Eq: [ast.NotEq], ast.NotEq: [ast.Eq], ast.Is: [ast.IsNot], ast.IsNot: [ast.Is],
    ast.In: [ast.NotIn], ast.NotIn: [ast.In], ast.Add: [ast.Sub], ast.Sub: [ast.Add],
    ast.Mult: [ast.Add], ast.Div: [ast.Mult], ast.FloorDiv: [ast.Mult], ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult], ast.BitOr: [ast.BitAnd],
}  # fmt: skip
NAMES = {"min": "max", "max": "min", "any": "all", "all": "any"}


def replacements(node):
    """What this node may become."""

    def edited(**fields):
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.Expr(value=ast.Call()) | ast.Raise() | ast.AugAssign():
            yield ast.Pass()
    match node:
        case ast.Compare(ops=ops):
            for i, op in enumerate(ops):
                yield from (
                    edited(ops=[*ops[:i], new(), *ops[i + 1 :]]) for new in OPERATORS[type(op)]
                )
        case ast.BinOp(op=op) | ast.AugAssign(op=op):
            yield from (edited(op=new()) for new in OPERATORS[type(op)])
        case ast.BoolOp(values=values):
            yield from values
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.IfExp(body=body, orelse=other):
            yield from (body, other)
        case ast.If():
            yield edited(test=ast.Constant(True))
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield ast.Constant(value + 1)
        case ast.Name(id=name) if name in NAMES:
            yield edited(id=NAMES[name])


def sites(node, scope=""):
    """Each place in the tree, as (scope, list or node that holds it, key).

    Left out are types, and `strict` in `zip`, a second guard on lengths that reading has checked.
    """
    if isinstance(node, ast.keyword) and node.arg == "strict":
        return
    if isinstance(node, ast.FunctionDef):
        scope = node.name
    elif isinstance(node, ast.Assign) and not scope:
        scope = ast.unparse(node.targets[0])
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list") or scope in ("Exact", "Weighted"):
            continue
        holder = value if isinstance(value, list) else vars(node)
        for key in range(len(value)) if isinstance(value, list) else [field]:
            if isinstance(holder[key], ast.AST):
                yield scope, holder, key
                yield from sites(holder[key], scope)


def mutants(path):
    """A name for each mutant, which stays the same when other lines move, and its source."""
    tree, seen = ast.parse(path.read_text(encoding="utf-8")), set()
    for scope, holder, key in sites(tree):
        node = holder[key]
        for new in replacements(node):
            before, after = (ast.unparse(n).partition("\n")[0][:70] for n in (node, new))
            name = f"{path.stem}.{scope}: {before} → {after}"
            while name in seen:
                name += "′"
            seen.add(name)
            holder[key] = new
            yield path, node.lineno, name, ast.unparse(tree)
            holder[key] = node


def files_for(path):
    """The likeliest to fail come first. The random tests are slow, and must not be needed."""
    own = "fixtures", path.stem.removesuffix("_formulas"), "limits", "reading"
    files = [
        file for file in sorted(TESTS.glob("kernel/test_*.py")) if "tampering" not in file.name
    ]
    files.sort(key=lambda file: [name not in file.name for name in own])
    has_formulas = path.stem in ("formulas", "doubling_formulas", "automaton")
    return files + [TESTS / "lemmas" / "test_lower_bounds.py"] * has_formulas


def survives(mutant):
    path, _, _, source = mutant
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        signal.alarm(120)
        resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
        for stream in (1, 2):
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
        loader, original = (
            importlib.machinery.SourceFileLoader,
            importlib.machinery.SourceFileLoader.get_code,
        )
        loader.get_code = lambda self, name: (
            compile(source, self.path, "exec") if Path(self.path) == path else original(self, name)
        )
        options = ["-x", "-q", "--tb=no", "--assert=plain", "-p", "no:cacheprovider"]
        for file in files_for(path):
            if pytest.main([*options, str(file)]):
                os._exit(1)
        os._exit(0)
    finally:
        os._exit(1)


def main(names):
    os.environ |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}
    for library in ("click", "hypothesis.strategies", "numpy", "sympy"):
        importlib.import_module(library)
    paths = [path for path in sorted(KERNEL.glob("*.py")) if not names or path.stem in names]
    if not survives((paths[0], 0, "", paths[0].read_text(encoding="utf-8"))):
        sys.exit("the tests fail with no mutation")
    reasons = tomllib.loads(Path(__file__).with_name("equivalent.toml").read_text(encoding="utf-8"))
    excused = {name for group in reasons["group"] for name in group["mutants"]}
    todo, survivors = [mutant for path in paths for mutant in mutants(path)], []
    with multiprocessing.get_context("fork").Pool() as pool:
        for (path, line, name, _), alive in zip(todo, pool.imap(survives, todo), strict=True):
            survivors += [name] * alive
            if alive and name not in excused:
                print(f"{path.name}:{line} survives: {name}", flush=True)
    unexplained = len(set(survivors) - excused)
    killed, equivalent = len(todo) - len(survivors), len(survivors) - unexplained
    print(f"{len(todo)} mutants: {killed} killed, {equivalent} equivalent, {unexplained} left")
    return unexplained > 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
