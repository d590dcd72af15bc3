"""Speed and memory on real contracts."""
