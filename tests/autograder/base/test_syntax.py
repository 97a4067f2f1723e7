import ast
import gc

from autograder.intake.statements import statements_in


def test_a_cell_is_read_though_a_collection_builds_another_tree():
    def build_another(phase, info):
        ast.parse("y = 1")

    gc.callbacks.append(build_another)
    try:
        assert len(statements_in(f"x = [{'[1], ' * 2000}]", frozenset())) == 1
    finally:
        gc.callbacks.remove(build_another)
    assert gc.isenabled()
