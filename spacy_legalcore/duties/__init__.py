"""Rules that read modality, party and deadline off a contract's words."""
