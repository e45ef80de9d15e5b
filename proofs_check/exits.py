"""How a command ends when something other than its own verdict stops it."""

import errno
import io
import os
import sys
from collections.abc import Callable


def exit_code(command: Callable[[], int]) -> int:
    """Run a command with no traceback. Python's own crash code, 1, would read as a verdict."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        code = command()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _stop("interrupted", 130)
    except BrokenPipeError:
        return _stop("", 141)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        full = error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
        return _stop(f"error: {place}{error.strerror or error}", 3 if full else 2)
    except MemoryError:
        return _stop("undecided: out of memory", 3)
    except Exception as error:
        return _stop(f"undecided: internal error: {type(error).__name__}: {error}", 3)
    return code


def _stop(message: str, code: int) -> int:
    try:
        sys.stdout.flush()
    except OSError:  # or Python would try again as it exits, and complain
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if message:
        print(message, file=sys.stderr)
    return code
