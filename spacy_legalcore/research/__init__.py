"""What only reproduces the paper, or measures speed. Nothing here reads a user's contracts."""
