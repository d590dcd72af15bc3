"""A trained pipeline as an installable wheel."""

import re
import shutil
import tempfile
from importlib import metadata
from pathlib import Path

from spacy.cli.package import package
from spacy.language import Language

from ..errors import LegalCoreError
from .export import export_pipeline


def check_package_name(name: str, version: str) -> None:
    if not re.fullmatch(r"en(_[a-z0-9]+)+", name):
        raise LegalCoreError(f"The name {name!r} must be like en_acme: en_, then a-z, 0-9 and _.")
    if name == "en_legalcore":
        raise LegalCoreError(
            "A package named en_legalcore would replace the library that it needs."
        )
    if not re.fullmatch(r"[0-9]+(\.[0-9]+)*", version):
        raise LegalCoreError(f"The version {version!r} must be like 1.0.0.")


def package_pipeline(trained: Language, output: Path, *, name: str, version: str) -> Path:
    """Quantise the pipeline, build its wheel with `spacy package`, and return the wheel's path."""
    check_package_name(name, version)
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        export_pipeline(trained).to_disk(folder)
        package(
            Path(folder),
            output,
            name=name.removeprefix("en_"),
            version=version,
            create_sdist=False,
            create_wheel=True,
            force=True,
        )
    return next((output / f"{name}-{version}" / "dist").glob("*.whl"))


def write_shipped(trained: Language, package: Path) -> None:
    """Replace the pipeline of the en_legalcore package."""
    nlp = export_pipeline(trained)
    version = metadata.version("en_legalcore")
    nlp.meta |= {"name": "legalcore", "version": version, "license": "MIT", "requirements": []}
    package.mkdir(exist_ok=True)
    nlp.to_disk(package / "pipeline")
    shutil.copy(package / "pipeline" / "meta.json", package)
