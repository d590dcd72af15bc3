"""legalcore workflow package"""

from pathlib import Path
from typing import Annotated

import typer

from ..app import workflow

Name = Annotated[str, typer.Option(help="The name to give spacy.load, such as en_acme.")]
Version = Annotated[str, typer.Option(help="The package's version.")]
Packages = Annotated[Path, typer.Option(help="The folder to build the wheel in.")]


@workflow.command()
def package(
    model: str = typer.Argument(help="A trained pipeline."),
    name: Name = "en_my_contracts",
    version: Version = "1.0.0",
    packages: Packages = Path("packages"),
) -> None:
    """Build an installable wheel that uses the CPU fast path."""
    import spacy

    from ...training.packaging import check_package_name, package_pipeline

    check_package_name(name, version)
    wheel = package_pipeline(spacy.load(model), packages, name=name, version=version)
    typer.echo(f"Run: pip install {wheel}")
