"""Names the mistake behind a failed check. Start at advice.py, which says whose advice is shown."""
