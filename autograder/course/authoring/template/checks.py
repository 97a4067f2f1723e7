import mytorch as torch
from autograder.checks.define import Checks, like

checks = Checks()


@checks.function(
    inputs=lambda draw: (draw.tensor(draw.shape(2)),),
    examples=[(torch.tensor([[1, 2], [3, 4]]),)],
    memory="view",
)
def first_column(x):
    return like(x, [row[0] for row in x.tolist()])
