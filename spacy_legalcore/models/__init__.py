"""The networks behind the components, and their inputs."""
