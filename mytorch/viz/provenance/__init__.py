"""Where each number came from. `ledger` follows a call, `recipes` says what each operation reads,
and `working` writes the arithmetic out."""
