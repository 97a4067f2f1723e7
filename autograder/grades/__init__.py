"""From stored facts to grades. Nothing here reads a file or a clock, or changes a value."""
