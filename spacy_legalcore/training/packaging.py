"""A trained pipeline as an installable wheel."""

import re
import shutil
import tempfile
from pathlib import Path

from build import ProjectBuilder
from pyproject_hooks import quiet_subprocess_runner
from spacy.cli.package import package
from spacy.language import Language

from ..errors import LegalCoreError
from ..safe_write import safe_write
from .export import export_pipeline


def check_package_name(name: str, version: str) -> None:
    if not re.fullmatch(r"en(_[a-z0-9]+)+", name):
        raise LegalCoreError(f"The name {name!r} must be like en_acme: en_, then a-z, 0-9 and _.")
    if name == "en_legalcore":
        raise LegalCoreError(
            "A package named en_legalcore would replace the library that it needs."
        )
    # Weasel reads a version of two numbers as a decimal, and hands on 1.10 as 1.1.
    if not re.fullmatch(r"[0-9]+(\.[0-9]+){2,}", version):
        raise LegalCoreError(f"The version {version!r} must have three numbers, like 1.10.0.")


def package_pipeline(trained: Language, output: Path, *, name: str, version: str) -> Path:
    """Quantise the pipeline, build its wheel, and return the wheel's path."""
    check_package_name(name, version)
    with tempfile.TemporaryDirectory() as temporary:
        folder, project = Path(temporary), f"{name}-{version}"
        export_pipeline(trained).to_disk(folder / "pipeline")
        # spaCy's own build of the wheel would download setuptools.
        package(
            folder / "pipeline",
            folder,
            name=name.removeprefix("en_"),
            version=version,
            create_sdist=False,
        )
        builder = ProjectBuilder(folder / project, runner=quiet_subprocess_runner)
        built = Path(builder.build("wheel", folder))
        wheel = output / project / "dist" / built.name
        wheel.parent.mkdir(parents=True, exist_ok=True)
        with built.open("rb") as source, safe_write(wheel) as target:
            shutil.copyfileobj(source, target)
    return wheel
