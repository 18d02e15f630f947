"""The table manifest (manifest.toml) and the bundled data."""
