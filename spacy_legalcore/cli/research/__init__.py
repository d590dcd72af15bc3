"""The commands of `research`."""
