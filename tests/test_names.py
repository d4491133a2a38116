import ast
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_each_class_name_has_one_meaning():
    files = defaultdict(list)
    for path in (*ROOT.glob("app/**/*.py"), *ROOT.glob("core/**/*.py")):
        for node in ast.parse(path.read_bytes()).body:
            if isinstance(node, ast.ClassDef):
                files[node.name.lstrip("_")].append(path.relative_to(ROOT).as_posix())
    assert "Building" in files
    assert not {name: paths for name, paths in files.items() if len(paths) > 1}
