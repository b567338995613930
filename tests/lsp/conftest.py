import pytest
from editor import Editor


@pytest.fixture
def start(tmp_path):
    editors = []

    def make(*words, **options):
        editors.append(Editor(tmp_path, *words, **options))
        return editors[-1]

    yield make
    for each in editors:
        each.process.kill()
        each.process.communicate()


@pytest.fixture
def editor(start):
    return start()
