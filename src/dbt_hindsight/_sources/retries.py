"""The retry policy for HTTP requests to SharePoint."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx2
import tenacity

from dbt_hindsight._errors import ReadError
from dbt_hindsight._log import log_info

_TRANSIENT_STATUSES = (429, 500, 502, 503, 504)
_MAX_ATTEMPTS = 5
_MAX_DELAY_SECONDS = 3600
_BACKOFF = tenacity.wait_exponential(multiplier=2)


class TransientError(ReadError):
    """A failed request that may succeed later. `retry_after` is the delay in seconds that the server asked for."""

    def __init__(self, problem: str, retry_after: float | None = None) -> None:
        super().__init__(f"{problem}. Try again later.")
        self.problem = problem
        self.retry_after = retry_after


def build_retrying() -> tenacity.AsyncRetrying:
    return tenacity.AsyncRetrying(
        retry=tenacity.retry_if_exception_type(TransientError),
        stop=tenacity.stop_after_attempt(_MAX_ATTEMPTS),
        wait=_get_delay,
        before_sleep=_log_delay,
        sleep=asyncio.sleep,
        reraise=True,
    )


def raise_if_transient(response: httpx2.Response) -> httpx2.Response:
    if response.status_code not in _TRANSIENT_STATUSES:
        return response
    problem = f"SharePoint answered {response.status_code} {response.reason_phrase}"
    retry_after = _parse_retry_after(response.headers.get("Retry-After", ""))
    if retry_after is not None and retry_after > _MAX_DELAY_SECONDS:
        raise ReadError(
            f"{problem} and asked for a wait of {retry_after:,.0f} s, past the limit of {_MAX_DELAY_SECONDS:,} s. "
            "Try again after that."
        )
    raise TransientError(problem, retry_after)


def _parse_retry_after(header: str) -> float | None:
    """The header holds a number of seconds or an HTTP date."""
    if header.isdecimal():
        return float(header)
    with suppress(ValueError):
        return max(0, (parsedate_to_datetime(header).replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds())
    return None


def _get_error(state: tenacity.RetryCallState) -> TransientError:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, TransientError)
    return error


def _get_delay(state: tenacity.RetryCallState) -> float:
    retry_after = _get_error(state).retry_after
    return _BACKOFF(state) if retry_after is None else retry_after


def _log_delay(state: tenacity.RetryCallState) -> None:
    log_info(
        f"{_get_error(state).problem}; waiting {state.upcoming_sleep:,.0f} s "
        f"before attempt {state.attempt_number + 1} of {_MAX_ATTEMPTS}"
    )
