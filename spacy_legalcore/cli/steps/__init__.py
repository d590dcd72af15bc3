"""The steps that train, score and package a pipeline."""
