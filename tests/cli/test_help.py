import pytest
from typer.main import get_command
from typer.testing import CliRunner

from spacy_legalcore.cli import app

COMMANDS = {name: one for name, one in get_command(app).commands.items() if not one.hidden}


def test_each_command_is_listed_with_a_whole_sentence():
    listing = (
        CliRunner().invoke(app, ["--help"], terminal_width=78).output.partition("Commands:")[2]
    )
    assert all(f"\n  {name} " in listing for name in COMMANDS)
    assert "..." not in listing


@pytest.mark.parametrize("name", COMMANDS)
def test_each_option_says_what_it_does(name):
    assert [option.name for option in COMMANDS[name].params if not option.help] == []
