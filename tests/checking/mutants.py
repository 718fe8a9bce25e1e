"""Small mechanical changes to the code of a solution."""

import ast
import copy

OPERATORS = {
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Lt: (ast.LtE, ast.Gt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div, ast.Add),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
PAIRS = "min max, argmin argmax, nanargmin nanargmax, sum mean, any all, precision recall, fn fp, "
PAIRS += "fn_cost fp_cost, labels predictions, nan inf, low high"
OPPOSITES = {a: b for pair in PAIRS.split(", ") for a, b in (pair.split(), pair.split()[::-1])}


def changes(node):
    """Each altered copy of one node."""

    def altered(**fields):
        other = copy.copy(node)
        vars(other).update(fields)
        return other

    match node:
        case ast.Compare(ops=[operator]):
            yield from (altered(ops=[new()]) for new in OPERATORS.get(type(operator), ()))
        case ast.BinOp() | ast.BoolOp() | ast.AugAssign():
            yield from (altered(op=new()) for new in OPERATORS.get(type(node.op), ()))
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub | ast.Div):
                yield altered(left=node.right, right=node.left)
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(value=int() | float()):
            yield from (altered(value=node.value + step) for step in (1, -1))
        case ast.Call(args=[first, second, *rest]):
            yield altered(args=[second, first, *rest])
        case ast.Tuple(elts=[first, second, *rest], ctx=ast.Load()):
            yield altered(elts=[second, first, *rest])
        case ast.Name(id=name, ctx=ast.Load()) if name in OPPOSITES:
            yield altered(id=OPPOSITES[name])
        case ast.Attribute(attr=name) if name in OPPOSITES:
            yield altered(attr=OPPOSITES[name])


def mutants(source):
    """For each change between the solution markers: the line as changed, and the whole cell."""
    lines = source.splitlines()
    begin, end = (
        next(n for n, line in enumerate(lines, 1) if f"### {marker} SOLUTION" in line)
        for marker in ("BEGIN", "END")
    )
    tree = ast.parse(source)
    original = ast.unparse(tree).splitlines()
    for node in ast.walk(tree):
        for change in changes(node) if begin < getattr(node, "lineno", 0) < end else ():
            cell = ast.unparse(copy.deepcopy(tree, {id(node): change}))
            pairs = zip(cell.splitlines(), original, strict=True)
            if line := next((new.strip() for new, old in pairs if new != old), None):
                yield line, cell
