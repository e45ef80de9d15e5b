import json
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from exactgeo.cli import main

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    def refused(self, words, code=2):
        """The command printed one line of error, holding these words, and nothing else."""
        one_line = len(self.err.splitlines()) == 1 and "internal error" not in self.err
        return self.code == code and not self.out and one_line and words in self.err


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Runs `exactgeo ...` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        code = main([str(argument) for argument in arguments])
        return Finished(code, *capsys.readouterr())

    return run
