import sys

from proofs_check.cli import run
from proofs_check.exits import exit_code

if __name__ == "__main__":
    sys.exit(exit_code(lambda: run(sys.argv[1:], "python -m proofs_check")))
