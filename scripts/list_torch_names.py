"""Write mytorch/_torch_names.txt from the installed PyTorch."""

import textwrap
from pathlib import Path

import torch

OWNERS = {
    "torch": torch,
    "Tensor": torch.Tensor,
    "torch.autograd": torch.autograd,
    "torch.cuda": torch.cuda,
    "torch.nn": torch.nn,
    "torch.nn.functional": torch.nn.functional,
}


def main() -> None:
    sections = []
    for title, owner in OWNERS.items():
        names = " ".join(name for name in dir(owner) if not name.startswith("_"))
        sections.append(f"[{title}]\n{textwrap.fill(names, 100)}")
    target = Path(__file__).parents[1] / "mytorch" / "_torch_names.txt"
    target.write_text("\n\n".join(sections) + "\n", encoding="ascii")


if __name__ == "__main__":
    main()
