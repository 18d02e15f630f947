"""What new measurements change, and which to make next."""
