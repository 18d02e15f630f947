"""Where masses come from: the catalogue, downloads, AME editions and users' files."""
