"""`mytorch.layout`, under the name that stored notebooks and pickles use."""

import sys

from mytorch import layout

sys.modules[__name__] = layout
