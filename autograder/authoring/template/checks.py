from autograder.checks.define import Checks, Text, like

checks = Checks()


@checks.function(
    inputs=lambda draw: (draw.tensor(draw.shape(2)),),
    memory="view",
    hints=[Text("Take every row, and one column.", "행은 전부, 열은 하나만 고르세요.")],
)
def first_column(x):
    return like(x, [row[0] for row in x.tolist()])
