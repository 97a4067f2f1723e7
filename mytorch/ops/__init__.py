"""The operations, one file to a family. Each is written once, and bound to Tensor by name."""
