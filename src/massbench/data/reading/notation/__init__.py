"""How people write column names, numbers and marks. These know nothing of files."""
