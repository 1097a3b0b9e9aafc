"""Trying again where a fault may pass."""

from __future__ import annotations

import errno
import ftplib
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import tenacity

from coref_transforms.storage.places import without_secrets

T = TypeVar("T")

ATTEMPTS = 5
FIRST_WAIT_SECONDS = 0.5  # it doubles each time
_LONGEST_WAIT_SECONDS = 60
_LASTING_ERRORS = (
    FileNotFoundError,
    FileExistsError,
    IsADirectoryError,
    NotADirectoryError,
    PermissionError,
    ftplib.error_perm,
    ImportError,
    KeyError,
    MemoryError,
    NotImplementedError,
    TypeError,
    ValueError,
)
_LASTING_CODES = (errno.EDQUOT, errno.EFBIG, errno.EINVAL, errno.ELOOP, errno.ENOSPC, errno.EROFS)


def with_retries(action: Callable[..., T], *arguments: Any, **options: Any) -> T:
    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        stop=tenacity.stop_after_attempt(ATTEMPTS),
        wait=_wait,
        reraise=True,
    )
    return retrying(action, *arguments, **options)


def cause_of(error: BaseException) -> str:
    """A few words for a message."""
    if response := _response(error):
        return f"HTTP {response.status} {response.message}".strip()
    error = _origin(error)
    if isinstance(error, FileNotFoundError):
        return "there is no such file"
    return without_secrets(getattr(error, "strerror", None) or str(error) or type(error).__name__)


def _may_pass(error: BaseException) -> bool:
    """Each storage client has exception types of its own, so it is the lasting ones we list."""
    if response := _response(error):
        return response.status in (408, 425, 429) or response.status >= 500
    error = _origin(error)
    is_lasting = isinstance(error, _LASTING_ERRORS) or getattr(error, "errno", 0) in _LASTING_CODES
    return isinstance(error, Exception) and not is_lasting


def _wait(state: tenacity.RetryCallState) -> float:
    error = state.outcome and state.outcome.exception()
    response = error and _response(error)
    asked = str((response.headers or {}).get("Retry-After", "")) if response else ""
    own = FIRST_WAIT_SECONDS * 2 ** (state.attempt_number - 1)
    return min(max(own, int(asked) if asked.isdecimal() else 0), _LONGEST_WAIT_SECONDS)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__


def _response(error: BaseException) -> Any:
    answers = (each for each in _causes(error) if isinstance(getattr(each, "status", None), int))
    return next((each for each in answers if hasattr(each, "request_info")), None)


def _origin(error: BaseException) -> BaseException:
    """fsspec reports a web server that it cannot reach as a missing file."""
    if isinstance(error, FileNotFoundError) and isinstance(error.__cause__, OSError):
        return error.__cause__
    return error
