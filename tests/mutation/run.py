"""Mutation testing of the kernel: `python tests/mutation/run.py [NAME...]`.

A NAME, such as `plane` or `line._rise`, picks the mutants whose names begin with it.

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
    ast.Pow: [ast.Mult], ast.BitOr: [ast.BitAnd], ast.BitAnd: [ast.BitOr],
    ast.BitXor: [ast.Sub, ast.BitAnd], ast.LShift: [ast.Mult], ast.LShift: [ast.Mult],
}  # fmt: skip
NAMES = {"min": "max", "max": "min", "any": "all", "all": "any"}
ALIASES = "Exact", "Placement", "Relation", "Rows", "Tick", "Vector", "Weighted"
WITH_LEMMAS = "formulas", "automaton"
OPTIONS = ["-x", "-qq", "--tb=no", "--assert=plain", "-p", "no:cacheprovider"]
SECONDS = 60  # of CPU time for one mutant, which may loop for ever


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
        if field in ("annotation", "returns", "decorator_list") or scope in ALIASES:
            continue
        holder = value if isinstance(value, list) else vars(node)
        for key in range(len(value)) if isinstance(value, list) else [field]:
            if isinstance(holder[key], ast.AST):
                yield scope, holder, key
                yield from sites(holder[key], scope)


def module_name(path):
    """Such as `ledger`, `plane` for a rule's `__init__`, or `lift/formulas`."""
    if path.stem == "__init__":
        return path.parent.name
    return f"{path.parent.name}/{path.stem}" if path.stem == "formulas" else path.stem


def mutants(path):
    """A name for each mutant, which stays the same when other lines move, and its source."""
    tree, seen = ast.parse(path.read_text(encoding="utf-8")), set()
    for scope, holder, key in sites(tree):
        node = holder[key]
        for new in replacements(node):
            before, after = (ast.unparse(n).partition("\n")[0][:70] for n in (node, new))
            name = f"{module_name(path)}.{scope}: {before} → {after}"
            while name in seen:
                name += "′"
            seen.add(name)
            holder[key] = new
            yield path, node.lineno, name, ast.unparse(tree)
            holder[key] = node


def enclosing_function(path, line):
    """The function or method whose body holds this line, unless it may run on import.

    The lemmas test formulas too, and are too slow to be in the session that `InPlace` follows.
    """
    if path.stem in WITH_LEMMAS:
        return None
    for top in ast.parse(path.read_text(encoding="utf-8")).body:
        prefix, members = (
            (f"{top.name}.", top.body) if isinstance(top, ast.ClassDef) else ("", [top])
        )
        for node in members:
            if isinstance(node, ast.FunctionDef) and node.body[0].lineno <= line <= node.end_lineno:
                return prefix + node.name
    return None


def files_for(path):
    """The likeliest to fail come first. The random tests are slow, and must not be needed."""
    own = path.stem, path.parent.name, "fixtures", "limits", "memory", "reading"
    left_out = "test_tampering", "test_without_lean"
    files = [file for file in sorted(TESTS.glob("kernel/test_*.py")) if file.stem not in left_out]
    files.sort(key=lambda file: [file.stem != f"test_{name}" for name in own])
    return files + [TESTS / "lemmas" / "test_lower_bounds.py"] * (path.stem in WITH_LEMMAS)


def passes(path, source, test):
    """Whether `test()` gives true in a forked process, in which this module has this source."""
    if child := os.fork():
        return os.waitpid(child, 0)[1] == 0
    try:
        resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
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
        os._exit(not test())
    finally:
        os._exit(1)


def stored_certificates_are_accepted():
    """One of the tests, without pytest's start-up. It kills most mutants in a tenth of the time."""
    import proofs_check

    return all(map(proofs_check.check, (TESTS / "kernel" / "fixtures").iterdir()))


def survives_afresh(mutant):
    """With everything imported anew, for a change that takes effect on import."""
    path, _, _, source = mutant

    def tests():
        failed = (pytest.main([*OPTIONS, str(file)]) for file in files_for(path))
        return stored_certificates_are_accepted() and not any(failed)

    return passes(path, source, tests)


def listed_in(file):
    """The names of the mutants that have a reason there."""
    reasons = tomllib.loads(Path(__file__).with_name(file).read_text(encoding="utf-8"))
    return {name for group in reasons["group"] for name in group["mutants"]}


class Tally:
    """Prints each surprise as it comes."""

    def __init__(self, excused):
        self.excused, self.alive = excused, {}

    def record(self, mutant, survives):
        _, line, name, _ = mutant
        self.alive[name] = survives
        if survives != (name in self.excused):
            finding = "survives" if survives else "is killed, yet listed as equivalent"
            print(f"line {line} {finding}: {name}", flush=True)

    def any_left(self, todo):
        survivors = {name for _, _, name, _ in todo if self.alive[name]}
        left, equivalent = len(survivors - self.excused), len(survivors & self.excused)
        killed = len(todo) - len(survivors)
        print(f"{len(todo)} mutants: {killed} killed, {equivalent} equivalent, {left} left")
        return left > 0


def report(todo, survives, excused, jobs):
    """Run the mutants, and say whether any survives with no reason listed."""
    tally = Tally(excused)
    with multiprocessing.get_context("fork").Pool(jobs) as pool:
        for mutant, alive in zip(todo, pool.imap(survives, todo), strict=True):
            tally.record(mutant, alive)
    return tally.any_left(todo)


def prepared(folder, names):
    """Each mutant with its function, once the libraries that all runs share are loaded."""
    os.environ |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}
    for library in ("click", "gmpy2", "hypothesis.strategies", "numpy", "sympy"):
        importlib.import_module(library)
    return [
        (mutant, enclosing_function(path, mutant[1]))
        for path in sorted(folder.rglob("*.py"))
        for mutant in mutants(path)
        if mutant[2].startswith(tuple(names or [""]))
    ]


def main(names):
    from in_place import InPlace

    todo = prepared(KERNEL, names)
    tally = Tally(listed_in("equivalent.toml"))
    if on_import := [mutant for mutant, function in todo if not function]:
        path = KERNEL / "rules" / "lift" / "formulas.py"  # which has the most tests
        if not survives_afresh((path, 0, "", path.read_text(encoding="utf-8"))):
            sys.exit("the tests fail with no mutation")
    for mutant in on_import:
        tally.record(mutant, survives_afresh(mutant))
    plugin = InPlace(
        [(mutant, function) for mutant, function in todo if function],
        lambda mutant, test: tally.record(mutant, passes(mutant[0], mutant[3], test)),
    )
    if pytest.main([*OPTIONS, "--capture=no", *map(str, files_for(KERNEL))], plugins=[plugin]):
        sys.exit("the tests fail with no mutation")
    return tally.any_left([mutant for mutant, _ in todo])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
