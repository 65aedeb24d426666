import pytest

from generator.errors import InputError
from generator.files import output_files
from generator.plan import make_plan
from generator.read_config import read_config
from support import write


@pytest.fixture
def read(tmp_path):
    return lambda content: read_config(write(tmp_path / "config.yaml", content))


@pytest.fixture
def output(read):
    return lambda content: output_files(make_plan(read(content)))


@pytest.fixture
def errors(read, tmp_path):
    """A bad config's messages, each from its line number on."""

    def messages(content):
        with pytest.raises(InputError) as caught:
            read(content)
        lines = str(caught.value).splitlines()
        return [line.removeprefix(f"{tmp_path}/config.yaml:") for line in lines]

    return messages
