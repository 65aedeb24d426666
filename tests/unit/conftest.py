import pytest
import yaml

from generator.api import load_plan
from generator.emit import output_files
from generator.errors import InputError
from support import write


@pytest.fixture(params=["libyaml", "Python"])
def each_parser(request, monkeypatch):
    """PyYAML is built with libyaml or without it."""
    if request.param == "Python":
        monkeypatch.delattr(yaml, "CSafeLoader")


@pytest.fixture
def plan(tmp_path):
    return lambda content: load_plan(write(tmp_path / "config.yaml", content))


@pytest.fixture
def read(plan):
    return lambda content: plan(content).config


@pytest.fixture
def output(plan):
    return lambda content: output_files(plan(content))


@pytest.fixture
def errors(read, tmp_path):
    """A bad config's messages, each from its line number on."""

    def messages(content):
        with pytest.raises(InputError) as caught:
            read(content)
        lines = str(caught.value).splitlines()
        return [line.removeprefix(f"{tmp_path / 'config.yaml'}:") for line in lines]

    return messages
