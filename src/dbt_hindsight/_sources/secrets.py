"""Keeping credentials out of logs and errors."""

import os
import re
from collections.abc import Iterator, Mapping

_SECRET_NAME = re.compile("secret|password|passwd|token|key|credential|authorization|connection_string", re.IGNORECASE)
_MIN_SECRET_LENGTH = 4


def redact_urls(text: str) -> str:
    """Remove the user and password from each URL, and a query string such as a signed link has."""
    text = re.sub(r"(?<=://)[^/\s]*@", "", text)
    return re.sub(r"(://[^\s?]*)\?[^\s'\"=]*=[^\s'\"]*", r"\1", text)


def redact_secrets(text: str, storage_options: Mapping[str, object]) -> str:
    """For messages from storage libraries and servers, which may repeat what they were sent."""
    for secret in sorted({*_find_secrets(storage_options), *_find_secrets(os.environ)}, key=len, reverse=True):
        text = text.replace(secret, "***")
    return redact_urls(text)


def _find_secrets(settings: Mapping[str, object]) -> Iterator[str]:
    for name, value in settings.items():
        if isinstance(value, Mapping):
            yield from _find_secrets(value)
        elif isinstance(value, str) and len(value) >= _MIN_SECRET_LENGTH and _SECRET_NAME.search(str(name)):
            yield value
