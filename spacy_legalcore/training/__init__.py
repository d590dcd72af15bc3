"""Fine-tuning and packaging, the training loop, and the corpus reader of the configs."""
