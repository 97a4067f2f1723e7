"""Where an instructor marks and decides: a local web page, and spreadsheets for assistants."""
