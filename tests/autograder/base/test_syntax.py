import gc
import threading

from autograder.intake.statements import statements_in


def test_a_second_thread_reads_a_cell_while_the_first_builds_a_tree():
    others = []

    def read_in_another_thread(phase, info):
        if phase == "start" and len(others) < 5:
            cell = f"y = {len(others)}"
            others.append(threading.Thread(target=statements_in, args=(cell, frozenset())))
            others[-1].start()
            others[-1].join(0.05)

    gc.collect()
    gc.callbacks.append(read_in_another_thread)
    try:
        assert len(statements_in(f"x = [{'[1], ' * 5000}]", frozenset())) == 1
    finally:
        gc.callbacks.remove(read_in_another_thread)
    for other in others:
        other.join()
    assert others
