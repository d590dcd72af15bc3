"""The steps of project.yml: from public data and weights to trained pipelines."""
