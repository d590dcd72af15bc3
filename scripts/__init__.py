"""The steps of project.yml, the scorers and the benchmarks. They are not installed."""
